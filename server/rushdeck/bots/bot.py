"""A player that sees its own boards and nothing else."""

from typing import Literal, TypeAlias, get_args

from rushdeck.bots.greedy import greedy_move
from rushdeck.protocol import Board
from rushdeck.rules import Variant

Strength: TypeAlias = Literal["easy", "medium", "hard"]
STRENGTHS: tuple[Strength, ...] = get_args(Strength)


class Bot:
    """Plays one game. The same boards in the same order always get the same moves."""

    def __init__(self, variant: Variant, strength: str) -> None:
        if strength not in STRENGTHS:
            raise ValueError(f"There is no {strength!r} bot. Choose {', '.join(STRENGTHS)}.")
        self.variant = variant
        self.strength = strength

    def choose(self, board: Board) -> str | None:
        """The next move, or None to resign."""
        return greedy_move(self.variant, board)
