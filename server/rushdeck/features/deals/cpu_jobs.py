"""What the CPU worker does for the pool."""

from rushdeck.features.deals.model import Deal
from rushdeck.rules import VARIANTS
from rushdeck.solver.proving import first_proven


def prove_one(variant: str, seeds: list[str]) -> Deal | None:
    proven = first_proven(VARIANTS[variant], seeds)
    if proven is None:
        return None
    return Deal(proven.seed, " ".join(move.text for move in proven.solution), proven.difficulty)
