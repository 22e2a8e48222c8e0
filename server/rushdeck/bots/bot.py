"""A player that sees its own boards and nothing else."""

from typing import get_args

from rushdeck.bots.greedy import greedy_move
from rushdeck.protocol import Board, Strength
from rushdeck.rules import Pile, Position, Variant
from rushdeck.solver.blind import BlindPlayer
from rushdeck.solver.stacks import HIDDEN

STRENGTHS: tuple[Strength, ...] = get_args(Strength)

SEARCH_WIDTHS = {"medium": 3, "hard": 64}
"""How many positions a bot considers before each draw or turned card."""


class Bot:
    """Plays one game. The same boards in the same order always get the same moves.

    Its only state is the rest of its plan, which never reaches past a draw. To rebuild
    one in mid-game, let a new one `choose` on each board since the last draw.
    """

    def __init__(self, variant: Variant, strength: str) -> None:
        if strength not in STRENGTHS:
            raise ValueError(f"There is no {strength!r} bot. Choose {', '.join(STRENGTHS)}.")
        self.variant = variant
        self.strength = strength
        self._plan: dict[Position, str] = {}

    def choose(self, board: Board) -> str | None:
        """The next move, or None to resign."""
        if self.strength == "easy":
            return greedy_move(self.variant, board)
        position = visible_position(self.variant, board)
        if position not in self._plan:
            self._plan = {}
            before = position
            for move, after in BlindPlayer(self.variant, SEARCH_WIDTHS[self.strength]).plan(
                position
            ):
                self._plan[before] = move.text
                before = after._replace(undo=None)
        return self._plan.get(position)


def visible_position(variant: Variant, board: Board) -> Position:
    """The board as a position, with a placeholder for each card that it does not show."""
    return Position(
        variant,
        tuple(Pile((HIDDEN,) * pile.down, tuple(pile.up)) for pile in board.tableau),
        tuple(board.foundations),
        tuple(board.waste),
        (HIDDEN,) * board.stock,
        board.pass_number,
    )
