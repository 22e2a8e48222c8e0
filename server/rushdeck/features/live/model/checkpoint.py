"""A running game as text, so that it can be resumed without playing its whole log through."""

import msgspec

from rushdeck.features.races.model.game import Game
from rushdeck.rules import VARIANTS, Card, Pile, Position


class _Stored(msgspec.Struct):
    variant: str
    tableau: tuple[Pile, ...]
    foundations: tuple[int, ...]
    waste: tuple[Card, ...]
    stock: tuple[Card, ...]
    pass_number: int
    n: int
    at_ms: int
    first_had_ms: tuple[int, ...]


_decoder = msgspec.json.Decoder(_Stored)


def can_be_stored(game: Game) -> bool:
    """A move that can be undone would need every position that it could go back to."""
    return game.status == "playing" and game.position.undo is None


def encode_game(game: Game) -> str:
    assert can_be_stored(game)
    variant, tableau, foundations, waste, stock, pass_number, _ = game.position
    cards = tableau, foundations, waste, stock, pass_number
    stored = _Stored(variant.id, *cards, game.n, game.at_ms, game.first_had_ms)
    return msgspec.json.encode(stored).decode()


def decode_game(text: str) -> Game:
    stored = _decoder.decode(text)
    cards = stored.tableau, stored.foundations, stored.waste, stored.stock, stored.pass_number
    position = Position(VARIANTS[stored.variant], *cards)
    return Game(position, stored.n, stored.at_ms, "playing", position.placed, stored.first_had_ms)
