"""What the server makes of a finished game: where it was lost, and signs of cheating."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from rushdeck.protocol.players import Player


class SeatAnalysis(Struct):
    """What the solver, which sees every card and never undoes, makes of one seat's game."""

    seat: int
    """The seat's number, from 0."""
    verdict: Literal["won", "still_winnable", "no_win_found", "proved_lost"]
    """About the position one move after `last_winnable_n`: `proved_lost` if every line from it
    was ruled out, `no_win_found` if the search gave up. It is `won` for a seat that won, and
    `still_winnable` for one that resigned or ran out of time with a win in hand."""
    last_winnable_n: int | None
    """The last event after which a win was found. 0 is the deal, and null is never."""
    line: list[str] | None
    """The moves of that win."""
    proved_lost_n: int | None = None
    """The earliest event after which every line was ruled out, if there is one."""


class Divergence(Struct):
    """The first event at which the seats' play differed."""

    n: int
    """The event's number."""
    moves: list[str | None]
    """Each seat's move there, or null for a seat that made none."""


class Analysis(Struct):
    """Where each game of a finished race was lost."""

    status: Literal["pending", "done"]
    """While it is `pending`, ask again in a second."""
    seats: list[SeatAnalysis]
    """One for each seat. Empty while `pending`."""
    divergence: Divergence | None
    """Where the seats' play first differed, if it did."""


class OtherGame(Struct):
    race_id: str
    """The race's id."""
    seat: int
    """The seat's number, from 0."""
    player: Player
    """Who had the seat."""


class Signal(Struct):
    """One sign of cheating."""

    code: str
    """Which sign it is. More values may come, so show `message`."""
    message: str
    """What was seen, in words."""
    moves: list[int] = []
    """The `n` of up to 200 moves that show it. Empty while the deal is sealed."""
    other: OtherGame | None = None
    """The earlier attempt that it speaks of, if any."""


class Evidence(Struct, kw_only=True):
    """A ranked result that a person should look at. It is no verdict."""

    race_id: str
    """The race's id."""
    seat: int
    """The seat's number, from 0."""
    player: Player
    """Who had the seat."""
    signals: list[Signal]
    """What was noticed."""
    variant: str
    """The game's id."""
    round: int | None = None
    """The number of the tournament's round, if the game was in one."""
    foundation: int
    """The number of cards placed, of 104."""
    time_ms: int
    """When that many cards were first placed, in milliseconds from the start."""
    ended_at: datetime
    """When the game ended."""
    sealed: bool = False
    """Whether the deal is still secret."""
    struck: bool = False
    """Whether the result has been struck."""
    reviewed: bool = False
    """Whether a moderator has already looked at it."""


class EvidencePage(Struct):
    """A page of evidence."""

    entries: list[Evidence]
    """The latest game first."""
    next: str | None
    """The `cursor` of the following page, or null on the last."""
