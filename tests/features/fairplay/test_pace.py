from itertools import accumulate

import pytest

from rushdeck.bots.pace import think_time_s
from rushdeck.features.fairplay.model.pace import (
    FASTEST_CARD_MOVE_MS,
    FEWEST_CARD_MOVES,
    counted_moves,
    is_inhuman,
)
from rushdeck.features.fairplay.store.pace import flag_inhuman_pace
from rushdeck.features.races.store.event_log import read_events
from rushdeck.features.races.store.read import load_race
from rushdeck.protocol import Event
from tests.support.competition import attempt, stock
from tests.support.deals import winning_lines

LINES = [*winning_lines("double-gold-rush").values(), *winning_lines("thieves-rush").values()]


def judged(moves, pauses_ms):
    times = list(accumulate(pauses_ms))
    log = [Event(n, *event) for n, event in enumerate(zip(times, moves, strict=True), 1)]
    return is_inhuman(log, times[-1])


@pytest.mark.parametrize(("pause_ms", "flagged"), [(10, True), (100, True), (400, False)])
def test_a_win_is_flagged_only_at_a_pace_beyond_hands(pause_ms, flagged):
    assert {judged(line, [pause_ms] * len(line)) for line in LINES} == {flagged}


def test_the_servers_quickest_bot_is_not_flagged():
    for line in LINES:
        pauses = [round(1000 * think_time_s("hard", move, str(n))) for n, move in enumerate(line)]
        assert not judged(line, pauses)


def test_moves_that_arrive_in_a_bunch_are_not_flagged():
    assert not judged(["t1>t2"] * 60 + ["w>f"], [60_000] + [0] * 60)


def test_a_held_draw_key_is_not_flagged():
    assert not judged(["d"] * 60 + ["w>f"], [30] * 61)


def test_a_finish_played_in_one_go_is_not_flagged():
    assert not judged(["t1>t2"] * 60 + ["t1>f"] * 104, [500] * 60 + [0] * 104)


def test_idling_after_the_result_hides_nothing():
    log = [Event(n, n, move) for n, move in enumerate(["t1>t2"] * 30 + ["w>f"], 1)]
    assert is_inhuman([*log, Event(32, 900_000, "t1>t2")], time_ms=31)


@pytest.mark.parametrize("cards", [12, 104])
async def test_the_end_step_counts_the_same_moves_as_the_model(server, cards):
    await stock(server)
    race = await attempt(server, await server.sign_up(), cards, seconds=1)
    seat = (await server.db.read(load_race, race["id"])).seats[0]
    counted = len(counted_moves(await server.db.read(read_events, seat.id), seat.time_ms))
    limit_ms = counted * FASTEST_CARD_MOVE_MS
    for time_ms, flagged in ((limit_ms - 1, counted >= FEWEST_CARD_MOVES), (limit_ms, False)):
        seat.time_ms, seat.flagged = time_ms, False
        await server.db.read(flag_inhuman_pace, None, seat)
        assert seat.flagged == flagged
