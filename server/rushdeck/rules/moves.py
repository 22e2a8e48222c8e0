"""Moves and their notation. There are few enough to build them all at import."""

from enum import Enum
from typing import NamedTuple

from rushdeck.rules.cards import DECK_SIZE
from rushdeck.rules.variants import PILE_COUNT

WASTE = -1
FOUNDATION = -2


class MalformedMove(ValueError):
    """The text is not valid move notation."""


class MoveKind(Enum):
    DRAW = "draw"
    REDEAL = "redeal"
    UNDO = "undo"
    TRANSFER = "transfer"


class Move(NamedTuple):
    text: str
    kind: MoveKind
    source: int = WASTE
    """A pile's number, or WASTE."""
    target: int = FOUNDATION
    """A pile's number, or FOUNDATION."""
    size: int = 1

    def __str__(self) -> str:
        return self.text


def _transfer(source: int, target: int, size: int) -> Move:
    start = "w" if source == WASTE else f"t{source}"
    end = "f" if target == FOUNDATION else f"t{target}"
    count = f"x{size}" if size > 1 else ""
    return Move(f"{start}>{end}{count}", MoveKind.TRANSFER, source, target, size)


DRAW = Move("d", MoveKind.DRAW)
REDEAL = Move("r", MoveKind.REDEAL)
UNDO = Move("u", MoveKind.UNDO)

_PILES = range(PILE_COUNT)
_LONGEST_RUN = 13
TRANSFERS = {
    (source, target, size): _transfer(source, target, size)
    for source in (WASTE, *_PILES)
    for target in (FOUNDATION, *_PILES)
    for size in range(1, _LONGEST_RUN + 1)
    if size == 1 or (source != WASTE and target != FOUNDATION)
}
"""Every move of cards that could be legal, by source, target and size."""

_BY_TEXT = {move.text: move for move in (DRAW, REDEAL, UNDO, *TRANSFERS.values())}
_SIZES = {str(size): size for size in range(1, DECK_SIZE + 1)}


def parse_move(typed: str) -> Move:
    """Parse a move, ignoring letter case, spaces and a redundant `x1`."""
    move = _BY_TEXT.get(typed)
    if move is not None:
        return move
    single, times, count = "".join(typed.lower().split()).partition("x")
    move, size = _BY_TEXT.get(single), _SIZES.get(count)
    if move is not None and not times:
        return move
    if move is not None and move.kind is MoveKind.TRANSFER and size is not None:
        between_piles = move.source != WASTE and move.target != FOUNDATION
        if size == 1 or between_piles:
            return _transfer(move.source, move.target, size)
    raise MalformedMove(
        f"{typed[:20]!r} is not a move. Moves look like d, r, u, w>f, w>t3, t3>f, t3>t7 or t3>t7x4."
    )
