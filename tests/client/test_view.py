from datetime import timedelta

import pytest
from msgspec.structs import replace

from rushdeck.app.specs.examples import EXAMPLES
from rushdeck.client import BadAnswer
from rushdeck.client.socket import read_message
from rushdeck.client.view import RaceView
from rushdeck.protocol import Ack, Error, Moved, Progress, RaceChanged, State

STATE, ACK = EXAMPLES[State], EXAMPLES[Ack]
RACE = replace(STATE.race, seats=[replace(STATE.race.seats[0], seat=n) for n in range(2)])


def view_after(*messages):
    view = RaceView()
    for message in (replace(STATE, race=RACE), *messages):
        view.apply(message)
    return view


def test_a_board_older_than_the_one_held_is_ignored():
    view = view_after(replace(ACK, n=2), replace(ACK, n=1, board=STATE.board))
    assert (view.n, view.board, view.me.n) == (2, ACK.board, 2)


def test_a_rivals_progress_outlives_a_race_message_that_predates_it():
    moved = Moved([Progress(1, 1, 500, 1, "playing"), Progress(1, 2, 900, 1, "playing")])
    view = view_after(moved, RaceChanged(replace(RACE, version=RACE.version + 1, outage=True)))
    rival = view.race.seats[1]
    assert (rival.n, rival.foundation, rival.time_ms, view.race.outage) == (2, 1, 500, True)
    assert RACE.seats[1].n == 0


def test_an_older_version_of_the_race_is_ignored():
    view = view_after(RaceChanged(replace(RACE, version=RACE.version - 1, status="waiting")))
    assert view.race.status == "running"


def test_unknown_messages_and_fields_are_ignored_but_a_broken_known_one_is_not():
    assert read_message('{"type": "chat", "text": "hi"}') is None
    assert read_message('{"type": "error", "code": "x", "message": "y", "z": 1}') == Error("x", "y")
    with pytest.raises(BadAnswer):
        read_message('{"type": "ack"}')


@pytest.mark.parametrize(("is_away", "wait_s"), [(True, 120), (False, 600)])
def test_a_rivals_move_postpones_the_claim_and_their_end_removes_it(is_away, wait_s):
    def times(moved_s):
        moved_at = RACE.starts_at + timedelta(seconds=moved_s)
        return {
            "away_since": moved_at if is_away else None,
            "claimable_at": moved_at + timedelta(seconds=wait_s),
        }

    stale = RaceChanged(replace(RACE, seats=[replace(seat, **times(0)) for seat in RACE.seats]))
    moved = Moved([Progress(1, 1, 50_000, 0, "playing")])
    for view in (view_after(stale, moved), view_after(moved, stale)):
        assert view.race.seats[1] == replace(RACE.seats[1], n=1, **times(50))
    ended = view_after(stale, Moved([Progress(1, 1, 0, 0, "lost")])).race.seats[1]
    assert (ended.away_since, ended.claimable_at) == (None, None)
