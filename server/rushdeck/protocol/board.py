"""A game as its player sees it, and the rules as data."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, field


class Pile(Struct, gc=False):
    """`down` counts the face-down cards; `up` runs bottom to top."""

    down: int
    up: Sequence[str]


class Board(Struct, gc=False):
    """One seat's position. With `legal` at hand, a client needs no rules of its own.

    `stuck` says that no line will ever draw, turn up, take from the waste or place another card,
    undo aside. `finish` lists moves that win, once no card is hidden and none needs thought.
    """

    tableau: Sequence[Pile]
    foundations: Sequence[int]
    waste: Sequence[str]
    stock: int
    pass_number: int = field(name="pass")
    legal: Sequence[str]
    can_undo: bool
    stuck: bool = False
    finish: Sequence[str] | None = None


class BoardAt(Struct):
    """A seat's board after `n` events. It is null before the start."""

    n: int
    board: Board | None


class VariantRules(Struct):
    """`draws` has, for each pass through the stock, the number of cards that a draw turns."""

    id: str
    name: str
    decks: int
    pile_sizes: list[int]
    face_up: Literal["top", "all"]
    building: Literal["alternate_colours", "same_suit"]
    moves_runs: bool
    empty_pile: Literal["king", "any"]
    draws: list[int]


class VariantList(Struct):
    variants: list[VariantRules]
