"""The stock and the waste as the search holds them, interned like the piles."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random

from rushdeck.rules import DECK_SIZE, Card, Variant
from rushdeck.rules.cards import KING, RANK_OF, SUIT_OF
from rushdeck.solver.stacks import BIT, HIDDEN, LOWER_IN_SUIT, LOWNESS, TAG_BITS, Stack, kin_by_card
from rushdeck.solver.weights import Weights

_LONG_STOCK = 64
_WHOLE_SUIT = (1 << KING) - 1


class Stock:
    __slots__ = ("after_draw", "cards", "cost", "may_thin", "pass_index", "stage", "tag")

    def __init__(
        self, variant: Variant, pass_index: int, cards: tuple[Card, ...], cost: float, tag: int
    ) -> None:
        self.pass_index = pass_index
        self.cards = cards
        self.cost = cost
        self.tag = tag
        self.stage = (pass_index + 1) * DECK_SIZE - len(cards)
        """How far through its stock a game is. Every draw and redeal raises it."""
        self.may_thin = all(count == 1 for count in variant.draws[pass_index + 1 :])
        """Whether a card can leave the waste without changing what a later pass shows."""
        self.after_draw: Stock | None = None


class Talon:
    """Makes the stocks and wastes of one search."""

    def __init__(self, variant: Variant, weights: Weights, tags: Random) -> None:
        self._variant = variant
        self._weights = weights
        self._tags = tags
        self._kin = kin_by_card(variant)
        passes = range(len(variant.draws))
        self._scales = [weights.early_pass if index + 2 in passes else 1.0 for index in passes]
        self._empty_wastes = [Stack(None, HIDDEN, 0) for _ in passes]
        self._stocks: dict[tuple[int, tuple[Card, ...]], Stock] = {}
        self._costs = {
            card: weights.waste + weights.waste_low * low + weights.waste_lowest * low**3
            for card, low in LOWNESS.items()
        }

    def stock(self, pass_index: int, cards: tuple[Card, ...]) -> Stock:
        stock = self._stocks.get((pass_index, cards))
        if stock is None:
            cost = sum(map(self._costs.__getitem__, cards)) * self._scales[pass_index]
            stock = Stock(self._variant, pass_index, cards, cost, self._tags.getrandbits(TAG_BITS))
            self._stocks[pass_index, cards] = stock
        return stock

    def waste(self, cards: Iterable[Card], stock: Stock) -> Stack:
        return self._put(self._empty_wastes[stock.pass_index], cards, stock)

    def draw_or_redeal(self, waste: Stack, stock: Stock) -> tuple[Stack, Stock] | None:
        """The waste and the stock after a draw or a redeal, if either is allowed."""
        if stock.cards:
            count = self._variant.draws[stock.pass_index]
            if stock.after_draw is None:
                stock.after_draw = self.stock(stock.pass_index, stock.cards[count:])
            return self._put(waste, stock.cards[:count], stock.after_draw), stock.after_draw
        next_pass = stock.pass_index + 1
        if next_pass == len(self._empty_wastes) or not waste.size:
            return None
        cards = []
        while waste.size:
            cards.append(waste.card)
            waste = waste.below
        return self._empty_wastes[next_pass], self.stock(next_pass, tuple(reversed(cards)))

    def _put(self, waste: Stack, cards: Iterable[Card], stock: Stock) -> Stack:
        for card in cards:
            above = waste.on.get(card)
            if above is None:
                above = waste.on[card] = self._make(waste, card, stock)
            waste = above
        return waste

    def _make(self, below: Stack, card: Card, stock: Stock) -> Stack:
        weights, low, bit = self._weights, LOWNESS[card], BIT[card]
        waste = Stack(below, card, self._tags.getrandbits(TAG_BITS))
        waste.worth = below.worth + low * low
        waste.twins = below.twins | (below.cards & bit)
        waste.movable = bit
        waste.lifts = [(self._kin[card], (card,), below)]

        cost = self._costs[card] + weights.waste_burying * below.worth
        cost += weights.waste_early_low * low * len(stock.cards) / _LONG_STOCK
        if below.cards & bit:
            cost += weights.waste_twin + weights.waste_twin_low * low
            cost += weights.both_foundations_held * _newly_held(below.twins, card)
        else:
            cost += weights.one_foundation_held * _newly_held(below.cards, card)
        if below.size and card in self._variant.goes_on[below.card]:
            cost += weights.waste_base
        waste.cost = below.cost + cost * self._scales[stock.pass_index]
        return waste


def _newly_held(holding: int, card: Card) -> int:
    """How many ranks of its suit `card` blocks that the cards of `holding` did not."""
    if holding & LOWER_IN_SUIT[card]:
        return 0
    ranks = (holding >> KING * SUIT_OF[card]) & _WHOLE_SUIT | 1 << KING
    return (ranks & -ranks).bit_length() - RANK_OF[card]
