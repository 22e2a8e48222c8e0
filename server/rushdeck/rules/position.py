"""Where every card lies. Positions are immutable and share the piles that a move left alone."""

from __future__ import annotations

from typing import NamedTuple

from rushdeck.rules.cards import DECK_SIZE, FOUNDATION_OF, Card
from rushdeck.rules.variants import Variant


class Pile(NamedTuple):
    """Both parts run bottom to top. `up` is empty only when `down` is."""

    down: tuple[Card, ...]
    up: tuple[Card, ...]


class Position(NamedTuple):
    variant: Variant
    tableau: tuple[Pile, ...]
    foundations: tuple[int, ...]
    """Eight heights, in the order C C D D H H S S."""
    waste: tuple[Card, ...]
    """Bottom to top."""
    stock: tuple[Card, ...]
    """The next card first."""
    pass_number: int = 1
    undo: Undo | None = None

    @property
    def placed(self) -> int:
        """How many cards are on the foundations."""
        return sum(self.foundations)

    @property
    def is_won(self) -> bool:
        return self.placed == DECK_SIZE

    @property
    def can_redeal(self) -> bool:
        return not self.stock and bool(self.waste) and self.pass_number < len(self.variant.draws)

    def foundation_for(self, card: Card) -> int | None:
        """The first of the suit's two foundations that takes the card."""
        first, needed = FOUNDATION_OF[card]
        if self.foundations[first] == needed:
            return first
        return first + 1 if self.foundations[first + 1] == needed else None


class Undo:
    """The position that an undo returns to.

    It is wrapped so that comparing or printing a position does not recurse down a chain
    that may be thousands of moves long.
    """

    __slots__ = ("position",)

    def __init__(self, position: Position) -> None:
        self.position = position
