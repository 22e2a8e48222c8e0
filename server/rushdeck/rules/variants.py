"""A variant is a row of data: another one needs no new rule code."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from rushdeck.rules.cards import KING, ONE_DECK, RANK_OF, SUIT_OF, Card, is_red

PILE_COUNT = 10


class UnknownVariant(ValueError):
    pass


@dataclass(frozen=True, eq=False)
class Variant:
    id: str
    name: str
    pile_sizes: tuple[int, ...]
    face_up: Literal["top", "all"]
    building: Literal["alternate_colours", "same_suit"]
    moves_runs: bool
    empty_pile: Literal["king", "any"]
    draws: tuple[int, ...]
    """How many cards a draw turns, for each pass through the stock."""

    @cached_property
    def goes_on(self) -> dict[Card, tuple[Card, ...]]:
        """For each card, the cards that it may be built on."""
        return {
            card: tuple(base for base in ONE_DECK if self._builds(card, base)) for card in ONE_DECK
        }

    @cached_property
    def takes(self) -> dict[Card, tuple[Card, ...]]:
        """For each card, the cards that may be built on it."""
        return {
            base: tuple(card for card in ONE_DECK if self._builds(card, base)) for base in ONE_DECK
        }

    @cached_property
    def starts_pile(self) -> frozenset[Card]:
        """The cards that an empty pile takes."""
        return frozenset(c for c in ONE_DECK if self.empty_pile == "any" or RANK_OF[c] == KING)

    def _builds(self, card: Card, base: Card) -> bool:
        if RANK_OF[card] + 1 != RANK_OF[base]:
            return False
        if self.building == "same_suit":
            return SUIT_OF[card] == SUIT_OF[base]
        return is_red(card) != is_red(base)


DOUBLE_GOLD_RUSH = Variant(
    id="double-gold-rush",
    name="Double Gold Rush",
    pile_sizes=tuple(range(1, PILE_COUNT + 1)),
    face_up="top",
    building="alternate_colours",
    moves_runs=True,
    empty_pile="king",
    draws=(3, 2, 1),
)
THIEVES_RUSH = Variant(
    id="thieves-rush",
    name="Thieves Rush",
    pile_sizes=(4,) * PILE_COUNT,
    face_up="all",
    building="same_suit",
    moves_runs=False,
    empty_pile="any",
    draws=(1,),
)
VARIANTS = {variant.id: variant for variant in (DOUBLE_GOLD_RUSH, THIEVES_RUSH)}


def normal_id(typed: str) -> str:
    return re.sub(r"[\s_-]+", "-", typed.strip().lower())


def find_variant(typed: str) -> Variant:
    """Look up a variant by id, in any letter case, and with spaces or underscores for hyphens."""
    variant = VARIANTS.get(normal_id(typed))
    if variant is None:
        raise UnknownVariant(f"There is no game {typed[:40]!r}. Choose {' or '.join(VARIANTS)}.")
    return variant
