"""Leaderboards. Equal results share a rank, and a fixed order beneath keeps pages stable."""

from datetime import date

from msgspec import Struct

from rushdeck.protocol.fields import PageQuery
from rushdeck.protocol.players import Player


class BoardQuery(PageQuery, kw_only=True):
    around: str | None = None
    """A player's id, to centre the page on."""
    bots: bool = False
    """True gives the declared bots' own board."""
    flagged: bool = True
    """False leaves flagged results out."""
    club: str | None = None
    """A club's id, to rank its members among themselves. It needs a member's token."""


class BoardChoice(Struct, kw_only=True):
    bots: bool = False
    """True gives the declared bots' own board."""
    flagged: bool = True
    """False leaves flagged results out."""
    club: str | None = None
    """A club's id, to rank its members among themselves. It needs a member's token."""


class Entry(Struct, kw_only=True):
    """One game's result."""

    rank: int
    """The place, from 1. Equal results share one."""
    player: Player
    """The player."""
    foundation: int
    """The number of cards placed, of 104."""
    time_ms: int
    """When that many cards were first placed, in milliseconds from the start."""
    race_id: str
    """The race's id, which leads to the replay."""
    seat: int
    """The seat's number, from 0."""
    flagged: bool
    """Whether the game was played at an inhuman pace."""
    outage: bool = False
    """Whether the server was down for part of the game, while its clock ran."""
    sealed: bool = False
    """Whether the game is of a daily that is still sealed. Only its player can then replay it."""


class Leaderboard(Struct):
    entries: list[Entry]
    """Best first."""
    next: str | None
    """The `cursor` of the following page, or null on the last."""
    total: int
    """The number of entries on all pages."""


class DayResult(Struct):
    day: date
    """The daily's date."""
    foundation: int
    """The number of cards placed, of 104."""
    time_ms: int
    """When that many cards were first placed, in milliseconds from the start."""
    race_id: str
    """The race's id."""
    flagged: bool = False
    """Whether the game was played at an inhuman pace."""


class PeriodEntry(Struct, kw_only=True):
    """A player's daily results over a week or a month, summed."""

    rank: int
    """The place, from 1. Equal results share one."""
    player: Player
    """The player."""
    foundation: int
    """The cards placed, summed."""
    time_ms: int
    """The times, summed."""
    flagged: bool
    """Whether any of the results is flagged."""
    days: list[DayResult]
    """The results that are summed."""


class PeriodLeaderboard(Struct):
    """A week's or a month's leaderboard."""

    period: str
    """Written like `2026-W52` or `2026-12`."""
    entries: list[PeriodEntry]
    """Best first."""
    next: str | None
    """The `cursor` of the following page, or null on the last."""
    total: int
    """The number of entries on all pages."""
    earlier: str | None = None
    """The nearest period before this one in which the game had a daily challenge."""
    later: str | None = None
    """The nearest such period after it. Null for the current one."""


class RatingEntry(Struct, kw_only=True):
    """A player's rating in one game."""

    rank: int
    """The place, from 1. Equal results share one."""
    player: Player
    """The player."""
    rating: int
    """The rating now."""
    races: int
    """The number of rated races played."""
    race_id: str
    """The player's latest rated race."""


class RatingLeaderboard(Struct):
    entries: list[RatingEntry]
    """Highest first."""
    next: str | None
    """The `cursor` of the following page, or null on the last."""
    total: int
    """The number of entries on all pages."""
