"""Which cards the foundations accept next, and which of those are always safe to place."""

from functools import lru_cache
from typing import NamedTuple

from rushdeck.rules import DECK_SIZE, Card, Variant
from rushdeck.rules.cards import KING, ONE_DECK, RANK_OF, SUIT_OF
from rushdeck.solver.stacks import BIT


class Foundations(NamedTuple):
    wanted: int
    safe: int
    """The wanted cards that can be placed at once without losing a win."""
    heights_after: dict[Card, tuple[int, ...]]
    complete: bool


@lru_cache(maxsize=4096)
def foundations_at(variant: Variant, heights: tuple[int, ...]) -> Foundations:
    wanted = safe = 0
    heights_after = {}
    for slot, height in enumerate(heights):
        card = ONE_DECK[slot // 2 * KING + height] if height < KING else None
        if card is None or card in heights_after:
            continue
        wanted |= BIT[card]
        heights_after[card] = (*heights[:slot], height + 1, *heights[slot + 1 :])
        for other in _limiting_slots(variant)[card]:
            if heights[other] < height:
                break
        else:
            safe |= BIT[card]
    return Foundations(wanted, safe, heights_after, sum(heights) == DECK_SIZE)


@lru_cache(maxsize=16)
def _limiting_slots(variant: Variant) -> dict[Card, tuple[int, ...]]:
    """The foundations that must be no more than one rank below a card for it to be safe.

    They are its own suit's two, or it might take the slot that its twin needs; and those of every
    card that builds on it, except aces, which can always be placed instead.
    """
    suits = {card: {SUIT_OF[card]} for card in ONE_DECK}
    for card, bases in variant.goes_on.items():
        for base in bases if RANK_OF[card] > 1 else ():
            suits[base].add(SUIT_OF[card])
    return {
        card: tuple(2 * suit + twin for suit in suits[card] for twin in (0, 1)) for card in ONE_DECK
    }
