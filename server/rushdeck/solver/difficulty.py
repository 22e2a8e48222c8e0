"""How hard a deal is, measured by how a player fares who cannot see its hidden cards."""

from typing import Literal, TypeAlias

from rushdeck.rules import Position
from rushdeck.solver.blind import BlindPlayer

Difficulty: TypeAlias = Literal["easy", "medium", "hard"]

_PLAYER_WIDTH = 4
_MIN_EASE = {"alternate_colours": (104, 135), "same_suit": (42, 60)}
"""The thresholds for medium and for easy. They split proven deals roughly into thirds."""


def grade(start: Position) -> Difficulty:
    medium, easy = _MIN_EASE[start.variant.building]
    measured = ease(start)
    return "easy" if measured >= easy else "medium" if measured >= medium else "hard"


def ease(start: Position) -> int:
    """How many cards a blind player places. A win adds those placed before the last pass."""
    player, position = BlindPlayer(start.variant, _PLAYER_WIDTH), start
    head_start = 0
    while steps := player.plan(position):
        position = steps[-1][1]
        if position.pass_number < len(start.variant.draws):
            head_start = position.placed
    return position.placed + (head_start if position.is_won else 0)
