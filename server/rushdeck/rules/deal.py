"""From a seed to a deal, by hashing alone, so that any language can check it."""

from hashlib import sha256

from rushdeck.rules.cards import DECK, DECK_SIZE, Card
from rushdeck.rules.position import Pile, Position
from rushdeck.rules.variants import Variant

DEAL_VERSION = 1
MAX_SEED_LENGTH = 64


class BadSeed(ValueError):
    pass


def check_seed(seed: str) -> str:
    """Validate a seed that a user chose, and return it. Raises `BadSeed`."""
    if not 1 <= len(seed) <= MAX_SEED_LENGTH:
        raise BadSeed(f"A seed has 1 to {MAX_SEED_LENGTH} characters, not {len(seed)}.")
    if not seed.isprintable():
        raise BadSeed("A seed has only printable characters.")
    return seed


def shuffle(variant: Variant, seed: str) -> tuple[Card, ...]:
    def digest(index: int) -> bytes:
        return sha256(f"deal-v{DEAL_VERSION}:{variant.id}:{seed}:{index}".encode()).digest()

    return tuple(DECK[index] for index in sorted(range(DECK_SIZE), key=digest))


def lay_out(variant: Variant, cards: tuple[Card, ...]) -> Position:
    """Fill the piles from the front of `cards`; the rest is the stock."""
    tableau = []
    for size in variant.pile_sizes:
        hidden = size - 1 if variant.face_up == "top" else 0
        tableau.append(Pile(down=cards[:hidden], up=cards[hidden:size]))
        cards = cards[size:]
    return Position(variant, tuple(tableau), foundations=(0,) * 8, waste=(), stock=cards)


def deal(variant: Variant, seed: str) -> Position:
    return lay_out(variant, shuffle(variant, seed))


def commitment(variant: Variant, seed: str) -> str:
    """The hash that is published before play, to prove later that the deal was fixed in advance."""
    return sha256(f"commit-v1:{variant.id}:{seed}".encode()).hexdigest()
