"""Leaderboards. Equal results share a rank, and a fixed order beneath keeps pages stable."""

from datetime import date

from msgspec import Struct

from rushdeck.protocol.fields import PageQuery
from rushdeck.protocol.players import Player


class BoardQuery(PageQuery, kw_only=True):
    """`around` is a player's id, and centres the page on them.

    `bots=true` gives the declared bots' own board; `flagged=false` leaves flagged results out.
    `club` is a club's id, and ranks its members among themselves. It needs a member's token.
    """

    around: str | None = None
    bots: bool = False
    flagged: bool = True
    club: str | None = None


class BoardChoice(Struct, kw_only=True):
    """`bots=true` gives the declared bots' board; `flagged=false` leaves flagged results out.

    `club` is a club's id, and ranks its members among themselves. It needs a member's token.
    """

    bots: bool = False
    flagged: bool = True
    club: str | None = None


class Entry(Struct, kw_only=True):
    """One game's result. `race_id` and `seat` lead to its replay.

    `outage` says that the server was down for part of the game, while its clock ran.
    """

    rank: int
    player: Player
    foundation: int
    time_ms: int
    race_id: str
    seat: int
    flagged: bool
    outage: bool = False


class Leaderboard(Struct):
    entries: list[Entry]
    next: str | None
    total: int


class DayResult(Struct):
    day: date
    foundation: int
    time_ms: int
    race_id: str
    flagged: bool = False


class PeriodEntry(Struct, kw_only=True):
    """A player's daily results over a week or a month, summed."""

    rank: int
    player: Player
    foundation: int
    time_ms: int
    flagged: bool
    days: list[DayResult]


class PeriodLeaderboard(Struct):
    """`period` is written like `2026-W52` or `2026-12`."""

    period: str
    entries: list[PeriodEntry]
    next: str | None
    total: int


class RatingEntry(Struct, kw_only=True):
    """`race_id` is the player's latest rated race."""

    rank: int
    player: Player
    rating: int
    races: int
    race_id: str


class RatingLeaderboard(Struct):
    entries: list[RatingEntry]
    next: str | None
    total: int
