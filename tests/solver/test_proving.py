import pytest

from rushdeck.rules import deal
from rushdeck.solver.proving import first_proven, prove
from tests.solver.endgames import wins
from tests.support.positions import GOLD, THIEVES


@pytest.mark.parametrize(("variant", "count"), [(GOLD, 12), (THIEVES, 70)], ids=["gold", "thieves"])
def test_proven_deals_win_by_the_rules_and_come_in_every_difficulty(variant, count):
    proven = [found for n in range(count) if (found := prove(variant, f"test-{n}"))]
    assert all(wins(deal(variant, found.seed), found.solution) for found in proven)
    assert {found.difficulty for found in proven} == {"easy", "medium", "hard"}


def test_shuffles_that_resist_are_passed_over():
    seeds = [f"test-{n}" for n in range(30)]
    found = first_proven(THIEVES, seeds)
    passed_over = seeds[: seeds.index(found.seed)]
    assert passed_over
    assert first_proven(THIEVES, passed_over) is None
