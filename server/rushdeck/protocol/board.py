"""A game as its player sees it, and the rules as data."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, field


class Pile(Struct, gc=False):
    """A pile of the tableau."""

    down: int
    """The number of face-down cards."""
    up: Sequence[str]
    """The face-up cards, from bottom to top."""


class Board(Struct, gc=False):
    """One seat's position. With `legal` at hand, a client needs no rules of its own."""

    tableau: Sequence[Pile]
    """The piles. The first is `t0` in a move."""
    foundations: Sequence[int]
    """Eight heights, two for each of clubs, diamonds, hearts and spades."""
    waste: Sequence[str]
    """The cards of the waste, from bottom to top."""
    stock: int
    """The number of cards left to draw."""
    pass_number: int = field(name="pass")
    """Which pass through the stock this is, from 1."""
    legal: Sequence[str]
    """Every move that may be made, except undo."""
    can_undo: bool
    """Whether the last move may be taken back."""
    stuck: bool = False
    """True if no line will draw, turn up, take from the waste or place a card, undo aside."""
    finish: Sequence[str] | None = None
    """Moves that win, once no card is hidden and none needs thought."""


class BoardAt(Struct):
    """A seat's board at one point of its game."""

    n: int
    """The number of events so far."""
    board: Board | None
    """The position after them. Null before the start."""


class Hint(Struct):
    """Advice that was worked out from the visible cards alone."""

    n: int
    """The number of events after which the moves apply."""
    moves: list[str]
    """In order, up to the first that reveals a card. Empty if no useful move was found."""


class VariantRules(Struct):
    """One game's rules, as data."""

    id: str
    """What other routes take as `variant`."""
    name: str
    """The game's name, for people."""
    decks: int
    """The number of 52-card decks."""
    pile_sizes: list[int]
    """The number of cards dealt to each pile."""
    face_up: Literal["top", "all"]
    """Which cards of a pile are dealt face up."""
    building: Literal["alternate_colours", "same_suit"]
    """What a card must have, beside the next lower rank, to go on another."""
    moves_runs: bool
    """Whether a built run can move as one."""
    empty_pile: Literal["king", "any"]
    """What may fill an empty pile."""
    draws: list[int]
    """For each pass through the stock, the number of cards that a draw turns."""


class VariantList(Struct):
    variants: list[VariantRules]
    """Every game that this server has."""
