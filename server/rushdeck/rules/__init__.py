"""The games: cards, variants, deals, moves and positions. No I/O, clock or randomness."""

from rushdeck.rules.cards import DECK_SIZE, Card
from rushdeck.rules.deal import DEAL_VERSION, BadSeed, check_seed, commitment, deal
from rushdeck.rules.legal import has_legal_move, legal_moves
from rushdeck.rules.moves import MalformedMove, Move, MoveKind, parse_move
from rushdeck.rules.play import IllegalMove, play
from rushdeck.rules.position import Pile, Position
from rushdeck.rules.variants import VARIANTS, UnknownVariant, Variant, find_variant

__all__ = [
    "DEAL_VERSION",
    "DECK_SIZE",
    "VARIANTS",
    "BadSeed",
    "Card",
    "IllegalMove",
    "MalformedMove",
    "Move",
    "MoveKind",
    "Pile",
    "Position",
    "UnknownVariant",
    "Variant",
    "check_seed",
    "commitment",
    "deal",
    "find_variant",
    "has_legal_move",
    "legal_moves",
    "parse_move",
    "play",
]
