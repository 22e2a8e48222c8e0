"""A card is its two letters, rank then suit, so that a pile goes on the wire as it is."""

from typing import TypeAlias

Card: TypeAlias = str

RANKS = "A23456789TJQK"
SUITS = "CDHS"
KING = len(RANKS)

ONE_DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
DECK = ONE_DECK * 2
DECK_SIZE = len(DECK)

RANK_OF = {card: RANKS.index(card[0]) + 1 for card in ONE_DECK}
SUIT_OF = {card: SUITS.index(card[1]) for card in ONE_DECK}
FOUNDATION_OF = {card: (2 * SUIT_OF[card], RANK_OF[card] - 1) for card in ONE_DECK}
"""The first of the card's two foundations, and the height at which one takes it."""

_RANK_NAMES = ("ace", *map(str, range(2, 11)), "jack", "queen", "king")
_SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")


def is_red(card: Card) -> bool:
    return card[1] in "DH"


def rank_name(card: Card) -> str:
    return _RANK_NAMES[RANK_OF[card] - 1]


def card_name(card: Card) -> str:
    return f"{rank_name(card)} of {_SUIT_NAMES[SUIT_OF[card]]}"
