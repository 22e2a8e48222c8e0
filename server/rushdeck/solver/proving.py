"""Picking winnable deals out of random ones."""

from collections.abc import Iterable
from typing import NamedTuple

from rushdeck.rules import Move, Variant, deal
from rushdeck.solver.difficulty import Difficulty, grade
from rushdeck.solver.solve import solve

_SEARCH_WIDTHS = {"alternate_colours": (4, 8), "same_suit": (14,)}
"""Beyond these, a new shuffle is a cheaper way to a win than a wider search of this one."""


class ProvenDeal(NamedTuple):
    seed: str
    solution: list[Move]
    difficulty: Difficulty


def prove(variant: Variant, seed: str) -> ProvenDeal | None:
    """Solve and grade a seed's deal. None means no win was found quickly, not that none exists."""
    start = deal(variant, seed)
    verdict = solve(start, _SEARCH_WIDTHS[variant.building])
    return ProvenDeal(seed, verdict.moves, grade(start)) if verdict.result == "won" else None


def first_proven(variant: Variant, seeds: Iterable[str]) -> ProvenDeal | None:
    return next((proven for seed in seeds if (proven := prove(variant, seed))), None)
