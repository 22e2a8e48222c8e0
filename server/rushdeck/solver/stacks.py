"""Piles as the search holds them.

Piles are interned: each is built once, links to the pile under its top card, and caches its cost
and its moves. So making a move follows a few pointers, and scoring it is a subtraction.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from random import Random

from rushdeck.rules import Card, Pile, Variant
from rushdeck.rules.cards import KING, ONE_DECK, RANK_OF, SUIT_OF
from rushdeck.solver.weights import Weights

HIDDEN: Card = "??"
"""A card that the player has not seen. It cannot move, and nothing can be built on it."""

BIT = {card: 1 << index for index, card in enumerate(ONE_DECK)} | {HIDDEN: 0}
LOWNESS = {card: (KING - RANK_OF[card]) / (KING - 1) for card in ONE_DECK} | {HIDDEN: 0.5}
LOWER_IN_SUIT = {card: BIT[card] - (1 << KING * SUIT_OF[card]) for card in ONE_DECK} | {HIDDEN: 0}

# A position's key is the sum of its piles' random tags, which ignores the order of the piles.
# At this size, no two positions of any search will ever share one.
TAG_BITS = 116


class Stack:
    """A pile or the waste. Sets of cards are sums of `BIT`."""

    __slots__ = (
        "below", "bit", "card", "cards", "cost", "lifts", "movable", "on", "size", "tag",
        "takes", "twins", "worth",
    )  # fmt: skip

    def __init__(self, below: Stack | None, card: Card, tag: int) -> None:
        self.below: Stack = below or self
        self.card = card
        self.bit = BIT[card]
        self.tag = tag
        self.size: int = below.size + 1 if below else 0
        self.cards: int = below.cards | self.bit if below else 0
        self.twins = 0
        """The cards that it holds both of; kept only for the waste."""
        self.cost = 0.0
        self.worth = 0.0
        self.takes = 0
        """The cards that may be built on it."""
        self.movable = 0
        """The cards that head a run which may be lifted off it."""
        self.lifts: list[tuple[int, tuple[Card, ...], Stack]] = []
        """For each such run, shortest first: its head's kin, its cards and the pile it leaves."""
        self.on: dict[Card, Stack] = {}
        """The stacks made so far by adding a card to this one."""


@lru_cache(maxsize=16)
def takes_by_card(variant: Variant) -> dict[Card, int]:
    """For each card, those that may be built on it."""
    takes = dict.fromkeys(BIT, 0)
    for card, bases in variant.goes_on.items():
        for base in bases:
            takes[base] |= BIT[card]
    return takes


@lru_cache(maxsize=16)
def kin_by_card(variant: Variant) -> dict[Card, int]:
    """For each card, its kin: those that fit on the same cards. It equals those cards' `takes`."""
    takes = takes_by_card(variant)
    return BIT | {card: takes[bases[0]] for card, bases in variant.goes_on.items() if bases}


class Tableau:
    """Makes the piles of one search."""

    def __init__(self, variant: Variant, weights: Weights, tags: Random) -> None:
        self._weights = weights
        self._tags = tags
        self._takes = takes_by_card(variant)
        self._kin = kin_by_card(variant)
        self._over_face_down: dict[tuple[Card, ...], Stack] = {}
        self.gap = Stack(None, HIDDEN, 0)

    def stack(self, pile: Pile) -> Stack:
        if not pile.down:
            return self.put(self.gap, pile.up)
        return self.put(self._turned_up(pile.down + pile.up[:1]), pile.up[1:])

    def put(self, stack: Stack, cards: Iterable[Card]) -> Stack:
        for card in cards:
            above = stack.on.get(card)
            if above is None:
                above = stack.on[card] = self._make(stack, card, face_down=False)
            stack = above
        return stack

    def _turned_up(self, cards: tuple[Card, ...]) -> Stack:
        """The pile of `cards` with only the last one face up."""
        if len(cards) == 1:
            return self.put(self.gap, cards)
        stack = self._over_face_down.get(cards)
        if stack is None:
            stack = self._make(self._turned_up(cards[:-1]), cards[-1], face_down=True)
            self._over_face_down[cards] = stack
        return stack

    def _make(self, below: Stack, card: Card, face_down: bool) -> Stack:
        weights, low, bit = self._weights, LOWNESS[card], BIT[card]
        stack = Stack(below, card, self._tags.getrandbits(TAG_BITS))
        stack.worth = below.worth + low * (low + weights.worth_low)
        stack.takes = self._takes[card]
        stack.movable = bit
        stack.lifts = [(self._kin[card], (card,), below)]

        cost = weights.card + weights.card_low * low
        blocking = below.cards & LOWER_IN_SUIT[card] != 0
        if not below.size:
            cost += weights.bottom_low * low
        elif below.takes & bit and not face_down:
            stack.movable |= below.movable
            stack.lifts += [(head, (*run, card), rest) for head, run, rest in below.lifts]
            cost += weights.built_length * len(below.lifts)
            cost += weights.built_burying * below.worth + weights.built_blocking * blocking
        else:
            cost += weights.loose + weights.loose_low * low
            cost += weights.loose_burying * below.worth + weights.loose_blocking * blocking
            if face_down:
                cost += weights.down + weights.down_depth * below.size
        stack.cost = below.cost + cost
        return stack
