from random import Random

import pytest

from rushdeck.rules import deal, parse_move, play
from rushdeck.solver.analysis import analyse
from rushdeck.solver.solve import solve
from tests.solver.endgames import TooBig, can_reach, endgame, wins
from tests.support.deals import winning_lines
from tests.support.positions import GOLD, THIEVES, after, position, random_move

BUDGET = 20_000

# Only one queen can go up, and it has to be the one that lies on the jack.
TWO_QUEENS = position(
    GOLD, "KH KH QH", "JH QH", foundations=(13, 13, 13, 13, 11, 10, 13, 13), pass_number=3
)


def moves(text):
    return [parse_move(move) for move in text.split()]


def test_the_losing_move_is_found_and_proved():
    found = analyse(TWO_QUEENS, moves("t0>f t0>t2 t0>f"), None, BUDGET)
    assert (found.verdict, found.last_winnable_n, found.proved_lost_n) == ("proved_lost", 0, 1)
    assert wins(TWO_QUEENS, found.line)


def test_a_slip_that_was_taken_back_is_not_blamed():
    found = analyse(TWO_QUEENS, moves("t0>f u t1>f u t0>f"), None, BUDGET)
    assert (found.verdict, found.last_winnable_n, found.proved_lost_n) == ("proved_lost", 4, 5)


def test_a_game_given_up_with_a_win_in_hand_says_so():
    found = analyse(TWO_QUEENS, moves("t1>f"), None, BUDGET)
    assert (found.verdict, found.last_winnable_n) == ("still_winnable", 1)
    assert wins(after(TWO_QUEENS, "t1>f"), found.line)


def test_a_won_game_was_never_lost():
    line = moves("t1>f t1>f t0>f t0>f t0>f")
    assert analyse(TWO_QUEENS, line, None, BUDGET) == ("won", 5, [], None)


def test_a_game_that_was_lost_from_the_start_blames_no_move():
    lost = after(TWO_QUEENS, "t0>f")
    assert analyse(lost, moves("t0>t2"), None, BUDGET) == ("proved_lost", None, None, 0)


def test_a_search_that_gives_up_does_not_call_the_game_lost():
    assert analyse(deal(THIEVES, "test-0"), moves("d d"), None, 300) == (
        "no_win_found", None, None, None,
    )  # fmt: skip


def test_a_loss_that_cannot_be_proved_at_once_is_proved_as_early_as_it_can_be():
    games, played = [deal(THIEVES, "test-0")], moves("d " * 64)
    for move in played:
        games.append(play(games[-1], move))
    found = analyse(games[0], played, None, BUDGET)
    assert (found.verdict, found.last_winnable_n) == ("no_win_found", None)
    assert 1 < found.proved_lost_n < len(played)
    assert solve(games[found.proved_lost_n], [2048]).result == "unwinnable"


def test_a_known_win_counts_for_as_long_as_it_was_followed():
    seed, line = next(iter(winning_lines(THIEVES.id).items()))
    line = moves(" ".join(line))
    found = analyse(deal(THIEVES, seed), line[:9], line, max_positions=0)
    assert (found.verdict, found.last_winnable_n) == ("still_winnable", 9)


@pytest.mark.parametrize("variant", [GOLD, THIEVES], ids=lambda v: v.id)
def test_the_turning_point_agrees_with_brute_force(variant):
    random, checked = Random(4), 0
    while checked < 3:
        games, played = [endgame(variant, random)], []
        while len(played) < 25 and (move := random_move(games[-1], random)):
            games.append(play(games[-1], move))
            played.append(move)
        try:
            if can_reach(games[-1], lambda later: later.is_won, most=100):
                continue
            if not can_reach(games[0], lambda later: later.is_won, most=100):
                continue
            winnable = [can_reach(game, lambda later: later.is_won) for game in games]
        except TooBig:
            continue
        last = max(n for n, can_win in enumerate(winnable) if can_win)
        found = analyse(games[0], played, None, BUDGET)
        assert (found.verdict, found.last_winnable_n) == ("proved_lost", last)
        assert wins(games[last], found.line)
        checked += 1
