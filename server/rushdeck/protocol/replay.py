"""A race as its event log tells it."""

from msgspec import Struct

from rushdeck.protocol.players import Player
from rushdeck.protocol.races import Race


class Event(Struct, gc=False):
    """One entry of a seat's log."""

    n: int
    """The event's number, from 1."""
    at_ms: int
    """When it happened, in milliseconds from the race's start."""
    move: str
    """A move, or `resign` or `timeout` for an end that no move caused."""


class SeatReplay(Struct):
    seat: int
    """The seat's number, from 0."""
    player: Player
    """Who had the seat."""
    events: list[Event]
    """The seat's whole log, in order."""


class Replay(Struct):
    """All that is needed to play a race back and to verify it."""

    race: Race
    """The race and its result."""
    variant: str
    """The game's id."""
    deal_version: int
    """The version of the method that turns the seed into a deal."""
    seed: str | None
    """The deal's seed. Null in a player's own replay of a deal that is still sealed."""
    commitment: str
    """A hash of the deal, given before play, against which the seed can be checked."""
    solution: list[str] | None
    """Moves that win a proven deal. Null whenever `seed` is."""
    seats: list[SeatReplay]
    """Each seat's log."""
