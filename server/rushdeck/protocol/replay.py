"""A race as its event log tells it."""

from msgspec import Struct

from rushdeck.protocol.players import Player
from rushdeck.protocol.races import Race


class Event(Struct, gc=False):
    """`move` is a move, or `resign` or `timeout` for an end that no move caused."""

    n: int
    at_ms: int
    move: str


class SeatReplay(Struct):
    seat: int
    player: Player
    events: list[Event]


class Replay(Struct):
    """`seed` and `solution` are null in a player's own replay of a daily that is still sealed."""

    race: Race
    variant: str
    deal_version: int
    seed: str | None
    commitment: str
    solution: list[str] | None
    seats: list[SeatReplay]
