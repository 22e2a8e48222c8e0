"""How to win a race whose deal came from the stocked pool."""

from rushdeck.rules import VARIANTS, commitment
from tests.support.deals import winning_lines


def winning_line(race):
    variant = race["variant"]
    (line,) = [
        line
        for seed, line in winning_lines(variant).items()
        if commitment(VARIANTS[variant], seed) == race["commitment"]
    ]
    return line
