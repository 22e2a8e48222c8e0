import pytest

from rushdeck.features.races.model.game import opening
from rushdeck.features.replays.model.verify import Fault, verify_replay
from rushdeck.protocol import MAX_EVENTS
from rushdeck.rules import VARIANTS, commitment, legal_moves
from tests.support.replays import (
    LIMIT_MS,
    WINNING_LINE,
    as_struct,
    replay_of,
    seat_playing,
    true_replay,
)


def fault_in(replay):
    with pytest.raises(Fault) as caught:
        verify_replay(as_struct(replay))
    return str(caught.value)


def changed(*edits):
    """The true replay, with each value put at its dotted path."""
    replay = true_replay()
    for path, value in edits:
        *parents, last = (int(step) if step.isdigit() else step for step in path.split("."))
        holder = replay
        for step in parents:
            holder = holder[step]
        holder[last] = value
    return replay


def renumber(events):
    for n, event in enumerate(events, 1):
        event["n"] = n


def test_a_true_replay_holds_and_each_seat_is_reported():
    seen = []
    verify_replay(as_struct(true_replay()), on_seat=lambda log: seen.append(log.seat))
    assert seen == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("seed", "another", "not the one that the commitment"),
        ("seed", None, "still secret"),
        ("commitment", "0" * 64, "not the one that the commitment"),
        ("race.seed", "another", "differ in their seed"),
        ("race.commitment", "0" * 64, "differ in their commitment"),
        ("race.variant", "double-gold-rush", "differ in their variant"),
        ("variant", "spider", "knows no game 'spider'"),
        ("deal_version", 2, "knows no deal version 2"),
        ("race.status", "running", "running, not finished"),
        ("seats.0.events.4.move", "r", "Seat 0, event 5 ('r'): There is no pass"),
        ("seats.0.events.4.move", "jump", "Seat 0, event 5 ('jump'): 'jump' is not a move"),
        ("seats.0.events.4.move", "D", "never writes a move that way"),
        ("seats.0.events.4.move", "resign", "event 6"),
        ("seats.0.events.4.n", 6, "event 5"),
        ("seats.0.events.4.at_ms", 3999, "goes back from 4000 ms to 3999 ms"),
        ("seats.0.events.0.at_ms", -1, "goes back from 0 ms to -1 ms"),
        ("seats.1.events.80.at_ms", LIMIT_MS, "time ran out"),
        ("seats.3.events.0.at_ms", LIMIT_MS - 1, "the time limit is at 1800000 ms"),
        ("race.seats.0.foundation", 103, "cards placed is given as 103, but play gives 104"),
        ("race.seats.1.time_ms", 1, "Seat 1: its time in ms is given as 1"),
        ("race.seats.1.status", "won", "status is given as won, but play gives resigned"),
        ("race.seats.3.status", "resigned", "but play gives timed_out"),
        ("race.seats.1.n", 80, "number of events is given as 80, but play gives 81"),
        ("race.seats.2.rank", 3, "Seat 2: its rank is given as 3, but play gives 2"),
        ("race.seats.3.rank", 3, "Seat 3: its rank is given as 3, but play gives 4"),
        ("race.seats.0.rank", None, "rank is given as None"),
        ("seed", "ZoÃ«", "If saving the file changed its letters"),
        ("race.seats.0.player.name", "Eve", "name is 'Eve' in the race, but 'Ada' in its log"),
        ("seats.1.player.id", "eve", "Seat 1: its player's id"),
        ("race.capacity", 3, "outside the race's 3 seats"),
        ("race.ends_at", "2026-03-14T10:00:01Z", "not its time limit apart"),
        ("race.finished_at", "2026-03-14T09:59:59Z", "not at its last event"),
        ("race.starts_at", "2026-03-14T09:30:00", "time zone"),
        ("race.starts_at", None, "has its start"),
        ("race.proven", False, "`proven` does not agree"),
    ],
)
def test_one_false_field_is_caught_and_named(path, value, cause):
    assert cause in fault_in(changed((path, value)))


def test_another_seed_with_a_commitment_to_match_fails_on_the_moves():
    forged = {"seed": "another", "commitment": commitment(VARIANTS["thieves-rush"], "another")}
    edits = [(prefix + name, value) for name, value in forged.items() for prefix in ("", "race.")]
    assert fault_in(changed(*edits)).startswith("Seat 0, event")


@pytest.mark.parametrize(
    ("chosen", "saved"), [("Zo\u00eb", "Zoe\u0308"), ("Zoe\u0308", "Zo\u00eb")]
)
def test_a_seed_saved_in_its_other_unicode_form_gives_the_deal_that_was_committed(chosen, saved):
    variant = VARIANTS["thieves-rush"]
    here, there = (set(legal_moves(opening(variant.id, s).position)) for s in (chosen, saved))
    seat = seat_playing(0, "Ada", [min(here - there).text], rank=1, ending="resign")
    claims = {"seed": saved, "commitment": commitment(variant, chosen), "solution": None}
    verify_replay(as_struct(replay_of(seat, proven=False, **claims) | claims))


@pytest.mark.parametrize("index", range(0, len(WINNING_LINE), 17))
def test_a_move_dropped_from_a_win_is_caught_even_if_the_rest_are_renumbered(index):
    replay = true_replay()
    events = replay["seats"][0]["events"]
    del events[index]
    assert "Seat 0" in fault_in(replay)
    renumber(events)
    assert "Seat 0" in fault_in(replay)


def test_a_log_without_its_end_is_caught():
    replay = true_replay()
    replay["seats"][1]["events"].pop()
    assert "stops at event 80" in fault_in(replay)


def test_an_added_move_is_caught_though_it_is_legal():
    replay = true_replay()
    events = replay["seats"][3]["events"]
    events.insert(0, {"n": 1, "at_ms": 5, "move": "d"})
    renumber(events)
    assert "number of events is given as 1, but play gives 2" in fault_in(replay)


def test_a_move_after_the_end_is_caught():
    replay = true_replay()
    replay["seats"][1]["events"].append({"n": 82, "at_ms": 90_000, "move": "d"})
    assert "The game is over" in fault_in(replay)


def test_a_seat_without_a_log_or_listed_twice_is_caught():
    replay = true_replay()
    replay["seats"].pop()
    assert "logs are not those" in fault_in(replay)
    ada = seat_playing(0, "Ada", WINNING_LINE, rank=1)
    assert "each once" in fault_in(replay_of(ada, ada))
    assert "two seats" in fault_in(replay_of(ada, seat_playing(1, "Ada", WINNING_LINE, rank=1)))
    assert "one seat or more" in fault_in(changed(("seats", []), ("race.seats", [])))


@pytest.mark.parametrize(
    ("line", "cause"), [(WINNING_LINE[:-1], "does not win"), (["r"], "solution, move 1")]
)
def test_a_false_solution_is_caught(line, cause):
    assert cause in fault_in(changed(("solution", line), ("race.solution", line)))


def test_a_game_that_ends_at_the_most_events_holds():
    first = next(index for index, move in enumerate(WINNING_LINE) if ">t" in move)
    shuffling = WINNING_LINE[:first] + [WINNING_LINE[first], "u"] * MAX_EVENTS
    summary, log = seat_playing(0, "Ada", shuffling[:MAX_EVENTS], rank=1, step_ms=10)
    assert "but play gives timed_out" in fault_in(replay_of((summary, log)))
    verify_replay(as_struct(replay_of((summary | {"status": "timed_out"}, log))))
