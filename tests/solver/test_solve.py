from collections import Counter
from random import Random

import pytest

from rushdeck.rules import IllegalMove, deal, parse_move, play
from rushdeck.solver import solve as solving
from rushdeck.solver.lines import check_win
from rushdeck.solver.solve import solve, widening
from tests.solver.endgames import EVERY_KIND, INVENTED, TooBig, can_reach, endgame, wins
from tests.support.deals import winning_lines
from tests.support.positions import GOLD, THIEVES, position


@pytest.mark.parametrize("variant", EVERY_KIND, ids=lambda v: v.id)
def test_verdicts_agree_with_brute_force(variant):
    random, seen = Random(3), Counter()
    for _ in range(60 if variant in INVENTED else 400):
        game = endgame(variant, random)
        try:
            winnable = can_reach(game, lambda later: later.is_won, most=200)
        except TooBig:
            continue
        verdict = solve(game, [8, 512])
        assert verdict.result == ("won" if winnable else "unwinnable"), game
        assert wins(game, verdict.moves) == winnable
        seen[winnable] += 1
    assert min(seen[True], seen[False]) >= (1 if variant in INVENTED else 20), seen


@pytest.mark.parametrize("variant", [GOLD, THIEVES], ids=lambda v: v.id)
def test_no_position_on_another_engines_winning_line_is_called_unwinnable(variant):
    for seed, line in list(winning_lines(variant.id).items())[:2]:
        game = deal(variant, seed)
        for n, move in enumerate(line):
            if n % 12 == 0:
                assert solve(game, [4]).result != "unwinnable"
            game = play(game, parse_move(move))


def test_a_card_is_kept_off_the_foundation_when_its_twin_needs_the_turn():
    blockers = ["KC", "KC", "KD", "KD", "KS", "KS"]
    game = position(
        GOLD, "KH KH | QH", "JH | QH", *blockers, foundations=(12, 12, 12, 12, 11, 10, 12, 12)
    )
    assert wins(game, solve(game, [64]).moves)


def test_a_run_is_shifted_a_card_at_a_time_through_empty_piles():
    walls = ["AC"] * 6
    heights = (13, 13, 13, 13, 13, 7, 13, 13)
    game = position(THIEVES, "8H QH JH TH 9H", "KH", *walls, foundations=heights)
    verdict = solve(game, [1])
    assert wins(game, verdict.moves)
    assert len(verdict.moves) > verdict.positions


def test_a_narrow_search_that_finds_nothing_says_unknown():
    assert solve(deal(THIEVES, "test-0"), [1])[:2] == ("unknown", [])


def test_a_search_that_is_stopped_says_unknown():
    verdict = solve(deal(GOLD, "test-0"), widening(), stop=lambda: True)
    assert verdict.result == "unknown"
    assert verdict.positions < 20


def test_a_budget_of_positions_ends_a_search_without_end():
    verdict = solve(deal(THIEVES, "test-0"), widening(), max_positions=3000)
    assert verdict.result == "unknown"
    assert 500 < verdict.positions <= 3000


def test_the_same_search_gives_the_same_line():
    first, second = (solve(deal(GOLD, "test-1"), [4, 8, 16]) for _ in range(2))
    assert first.result == "won"
    assert first == second


def test_a_won_position_needs_no_moves():
    assert solve(position(GOLD, foundations=(13,) * 8), [1])[:2] == ("won", [])


def test_a_line_that_the_rules_refuse_is_never_returned(monkeypatch):
    game = position(THIEVES, "KH", foundations=(13, 13, 13, 13, 13, 12, 13, 13))
    monkeypatch.setattr(solving, "moves_to", lambda variant, node: [parse_move("t1>f")])
    with pytest.raises(IllegalMove):
        solve(game, [4])
    with pytest.raises(RuntimeError, match="only 103"):
        check_win(game, [])
