"""What the CPU worker does for a hint. It is given no seed and no hidden card."""

from rushdeck.bots.bot import SEARCH_WIDTHS, visible_position
from rushdeck.protocol import Board
from rushdeck.rules import VARIANTS
from rushdeck.solver.blind import BlindPlayer


def suggest_moves(variant_id: str, board: Board) -> list[str]:
    """The hard bot's plan, up to the first move that reveals a card."""
    variant = VARIANTS[variant_id]
    plan = BlindPlayer(variant, SEARCH_WIDTHS["hard"]).plan(visible_position(variant, board))
    return [move.text for move, _ in plan]
