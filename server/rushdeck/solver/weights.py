"""The weights of the heuristic that gives a position its cost. Lower costs are searched first.

A card's *lowness* runs from 1 for an ace to 0 for a king. A weight that ends in `_low` is
multiplied by it. The numbers were fitted by tuning: docs/solver.md has the method.
"""

from random import Random
from typing import NamedTuple

from rushdeck.rules import Variant


class Weights(NamedTuple):
    card: float
    """A card in the tableau."""
    card_low: float
    bottom_low: float
    """A card at the bottom of a pile, where a high one leaves more room to build."""
    loose: float
    """A card on one that it doesn't build on."""
    loose_low: float
    loose_burying: float
    """Times the worth of the cards under it."""
    loose_blocking: float
    """If a lower card of its suit is under it."""
    built_burying: float
    """The same two for a card that is built on the one under it."""
    built_blocking: float
    built_length: float
    """Times the length of the run under it."""
    worth_low: float
    """A buried card's worth is its lowness squared, plus this."""
    down: float
    """A face-down card."""
    down_depth: float
    first_gap: float
    """Taken off for an empty pile."""
    second_gap: float
    third_gap: float
    waste: float
    """A card in the waste or the stock."""
    waste_low: float
    waste_lowest: float
    """Times lowness cubed."""
    waste_early_low: float
    """Times the share of the stock that is still to be drawn on top of it."""
    waste_twin: float
    """If its twin is in the waste too."""
    waste_twin_low: float
    waste_burying: float
    waste_base: float
    """If the card under it can be built on it."""
    one_foundation_held: float
    """For each rank that waits, on one of a suit's foundations, for a card in the waste."""
    both_foundations_held: float
    early_pass: float
    """Scales all of the waste's costs while two or more passes are to come."""
    move: float
    """Charged for a move between piles, so that aimless ones are searched last."""
    sideways: float
    """And on top of that, if the cards were already built on another."""

    def perturbed(self, random: Random, spread: float) -> "Weights":
        """These weights with random noise, so that a repeated search takes other paths."""
        return Weights(*(weight * random.lognormvariate(0, spread) for weight in self))


# fmt: off
_FITTED = {
    #                           solving         playing blind
    #                         colours    suit  colours    suit
    "card":                  (   6.88,   17.82,    4.79,   16.58),
    "card_low":              (   6.80,   -4.69,    0.79,    2.22),
    "bottom_low":            (   8.72,   16.59,    0.54,   18.55),
    "loose":                 (  10.49,   10.65,   11.43,    3.40),
    "loose_low":             (   7.81,   16.09,    2.10,   -2.28),
    "loose_burying":         (   4.23,    7.59,    3.65,    4.95),
    "loose_blocking":        (   9.62,    0.39,    5.81,    2.37),
    "built_burying":         (   1.35,    3.13,    0.87,    1.39),
    "built_blocking":        (   0.12,   14.79,    0.82,    3.67),
    "built_length":          (   0.53,   -3.36,   -0.01,   -1.96),
    "worth_low":             (   0.64,    0.79,    0.58,    0.61),
    "down":                  (  16.95,   16.95,   18.06,   18.06),
    "down_depth":            (   2.51,    2.51,    3.69,    3.69),
    "first_gap":             (  12.28,   62.75,    4.56,   45.09),
    "second_gap":            (   2.20,   56.38,   -1.23,   25.06),
    "third_gap":             (  -4.96,   28.87,   -2.04,    1.68),
    "waste":                 (  42.76,   42.94,   22.91,   30.80),
    "waste_low":             (  32.05,   19.68,   14.88,   19.97),
    "waste_lowest":          (   4.95,   22.57,    6.37,   12.84),
    "waste_early_low":       (  16.37,   26.84,    0.00,    0.00),
    "waste_twin":            (   1.72,    9.01,    0.35,    4.10),
    "waste_twin_low":        (   6.46,   38.81,   -0.28,   14.29),
    "waste_burying":         (  -0.20,    1.01,   -0.23,   -0.87),
    "waste_base":            (   4.57,   -8.18,    2.97,   -3.62),
    "one_foundation_held":   (   1.56,    7.14,   -0.33,    1.21),
    "both_foundations_held": (   2.24,    9.11,    1.11,    4.07),
    "early_pass":            (   1.12,    1.12,    0.66,    0.66),
    "move":                  (   0.57,    3.36,    1.39,    1.44),
    "sideways":              (   2.55,   14.93,    3.08,    7.93),
}
# fmt: on
_COLUMNS = [Weights(**{name: row[i] for name, row in _FITTED.items()}) for i in range(4)]
_SOLVING = {"alternate_colours": _COLUMNS[0], "same_suit": _COLUMNS[1]}
_BLIND = {"alternate_colours": _COLUMNS[2], "same_suit": _COLUMNS[3]}


def solving_weights(variant: Variant) -> Weights:
    return _SOLVING[variant.building]


def blind_weights(variant: Variant) -> Weights:
    return _BLIND[variant.building]
