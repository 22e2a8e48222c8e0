"""Each signal, on either side of its threshold."""

import re
from itertools import accumulate, cycle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rushdeck.features.fairplay.cpu_jobs import PlayedGame, examine, find_copies, fingerprint
from rushdeck.features.fairplay.model.lines import OtherLine, copied_line
from rushdeck.features.fairplay.model.links import OtherAttempt, keyed_hash
from rushdeck.features.fairplay.model.steps import steps_of
from rushdeck.protocol import Event
from tests.support.deals import winning_lines

VARIANT = "double-gold-rush"
SEED, LINE = next(iter(winning_lines(VARIANT).items()))
HUMAN = (400, 900, 350, 600, 2500, 700, 1200)
HOUR_MS = 3_600_000


def logged(moves, pauses_ms=HUMAN):
    times = accumulate(pause for pause, _ in zip(cycle(pauses_ms), moves))
    return [Event(n, *event) for n, event in enumerate(zip(times, moves, strict=True), 1)]


def found(log, *others, solution=None):
    game = PlayedGame(VARIANT, SEED, solution and " ".join(solution), log, log[-1].at_ms)
    return {finding.code: finding for finding in examine(game, others)}


def new_card_moves():
    return [step.n for step in steps_of(VARIANT, SEED, logged(LINE)) if step.plays_new_card]


def hurried(numbers, pause_ms):
    usual = zip(range(1, len(LINE) + 1), cycle(HUMAN))
    return logged(LINE, [pause_ms if n in numbers else pause for n, pause in usual])


def neighbour(seat_id, moves, lead_ms=HOUR_MS, **link):
    return OtherAttempt(seat_id, lead_ms, logged(moves), **link or {"same_network": True})


@pytest.mark.parametrize(
    ("pauses_ms", "codes"),
    [
        (HUMAN, []),
        ((350,), ["even_pace"]),
        ((800, 1000, 1200), ["even_pace"]),
        ((1000,) * 10 + (3000,), []),
        ((20, 60, 200), ["pace", "quick_reactions"]),
    ],
)
def test_timing(pauses_ms, codes):
    assert list(found(logged(LINE, pauses_ms))) == codes


def test_a_connection_that_delivers_on_a_beat_is_not_an_even_hand():
    bunched = set(range(1, len(LINE), 5)) - set(new_card_moves())
    assert not found(logged(LINE, [0 if n in bunched else 1000 for n in range(1, len(LINE) + 1)]))


def test_quick_reactions_are_the_moves_of_cards_that_had_just_been_shown():
    numbers = new_card_moves()
    assert found(hurried(numbers, 299))["quick_reactions"].moves == numbers
    assert not found(hurried(numbers, 300))
    assert not found(hurried(numbers[:7], 50))


def test_a_card_is_new_only_in_the_first_pass_or_when_it_is_turned_up():
    for n in new_card_moves():
        before, source = LINE[n - 2], LINE[n - 1].partition(">")[0]
        if source == "w":
            assert before == "d"
            assert "r" not in LINE[:n]
        else:
            assert before.startswith(f"{source}>")
    assert {LINE[n - 1][0] for n in new_card_moves()} == {"w", "t"}


def test_moves_that_are_undone_do_not_hide_the_solvers_line():
    padded = list(LINE)
    for n in reversed(range(len(LINE) - 1)):
        if LINE[n].startswith("w>"):
            padded[n:n] = [LINE[n], "u"]
    assert list(found(logged(padded), solution=LINE)) == ["solver_line"]
    assert fingerprint(PlayedGame(VARIANT, SEED, None, logged(padded), 0)) == fingerprint(
        PlayedGame(VARIANT, SEED, None, logged(LINE), 0)
    )


def test_a_shared_opening_is_not_a_copy():
    assert not found(logged(LINE), neighbour(1, LINE[:90]), solution=LINE[:90])


def test_moves_that_different_games_share_too_are_no_sign_of_copying():
    steps = steps_of(VARIANT, SEED, logged(LINE))
    source, half = OtherLine(1, steps, HOUR_MS), len(steps) // 2
    own = [step._replace(n=step.n + 1000, choice=f"other {step.n}") for step in steps]
    halves = [
        OtherLine(2, steps[:half] + own[half:], 0),
        OtherLine(3, own[:half] + steps[half:], 0),
    ]
    assert copied_line(steps, source, [source, halves[0]])
    assert copied_line(steps, source, [source, *halves]) is None


def test_copies_of_one_line_do_not_vouch_for_each_other():
    assert "copied_line" in found(logged(LINE), *(neighbour(seat, LINE) for seat in range(8)))


def test_of_two_games_at_one_table_only_the_one_behind_is_a_copy():
    assert "copied_line" in found(logged(LINE), neighbour(1, LINE, lead_ms=2000))
    assert not found(logged(LINE), neighbour(1, LINE, lead_ms=-2000))
    ahead, behind = neighbour(1, LINE, lead_ms=2000), neighbour(2, LINE, lead_ms=-2000)
    copies = find_copies(PlayedGame(VARIANT, SEED, None, logged(LINE), 0), 3, [ahead, behind])
    assert {seat_id: copy.other_seat_id for seat_id, copy in copies.items()} == {2: 3}
    assert (ahead.overlaps, behind.overlaps, neighbour(1, LINE).overlaps) == (True, True, False)


def test_a_scout_on_the_network_counts_unless_it_came_later_or_is_one_of_a_class():
    log, scout = logged(LINE), neighbour(1, ["d"] * 17)
    classmates = [neighbour(seat_id, LINE[:40]) for seat_id in (2, 3, 4)]
    assert found(log, *classmates[:2], scout)["same_network"].other_seat_id == 1
    assert not found(log, *classmates, scout)
    assert not found(log, *classmates[:1])
    assert not found(log, scout._replace(lead_ms=-HOUR_MS))


def test_any_earlier_attempt_in_the_browser_counts_and_a_scouts_comes_first():
    played, scout = (
        neighbour(seat_id, moves, same_browser=True)
        for seat_id, moves in ((1, LINE[:40]), (2, ["d"] * 17))
    )
    assert found(logged(LINE), played)["same_browser"].other_seat_id == 1
    assert found(logged(LINE), played, scout)["same_browser"].other_seat_id == 2


def test_no_message_names_a_card_or_a_move():
    others = neighbour(1, LINE), neighbour(2, ["d"] * 17, same_browser=True)
    every = found(logged(LINE, (100,)), *others, solution=LINE)
    assert len(every) == 7
    for finding in every.values():
        assert not re.search(r">|\b[2-9TJQKA][CDHS]\b", finding.message)


def test_a_hash_depends_on_the_key_and_on_the_deal():
    hashes = {keyed_hash(key, seed, "192.0.2.1") for key in "ab" for seed in "ab"}
    assert len(hashes) == 4


@given(st.integers(1, len(LINE)), st.lists(st.sampled_from(["u", "d", "r", "w>f", "resign", ""])))
def test_any_log_can_be_examined(kept, rest):
    assert set(found(logged(LINE[:kept] + rest))) == set()
