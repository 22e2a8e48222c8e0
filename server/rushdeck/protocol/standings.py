"""A tournament's standings and commentary, and a club's league table."""

from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.board import Board
from rushdeck.protocol.fields import PageQuery, SeatStatus
from rushdeck.protocol.players import Player


class StandingsQuery(PageQuery, kw_only=True):
    around: str | None = None
    """A player's id, to centre the page on."""


class RoundResult(Struct, kw_only=True):
    """An entrant's game in one round."""

    round: int
    """The round's number, from 1."""
    points: int
    """What the game scored, out of 1,000."""
    foundation: int
    """The number of cards placed, of 104."""
    time_ms: int
    """When that many cards were first placed, in milliseconds from the start."""
    race_id: str
    """The race's id, which leads to the replay."""
    seat: int
    """The seat's number, from 0."""
    status: SeatStatus
    """How the game stands or ended."""
    dropped: bool
    """Whether it is one of the entrant's worst, and so is not summed."""
    struck: bool
    """Whether it was struck, and so is not summed."""
    flagged: bool
    """Whether the game was played at an inhuman pace."""


class Standing(Struct, kw_only=True):
    """An entrant's place in a tournament."""

    rank: int
    """The place, from 1. Equal results share one."""
    player: Player
    """The entrant."""
    points: int
    """The points of the results that count."""
    foundation: int
    """The cards placed in those, which breaks ties."""
    time_ms: int
    """The times of those, which breaks the ties that remain."""
    out_after: int | None
    """The round after which they failed to qualify."""
    withdrawn: bool
    """Whether they have withdrawn."""
    rounds: list[RoundResult]
    """The rounds in which they had a seat."""


class Standings(Struct):
    """A page of a tournament's standings."""

    entries: list[Standing]
    """Best first."""
    next: str | None
    """The `cursor` of the following page, or null on the last."""
    total: int
    """The number of entries on all pages."""
    live_round: int | None
    """The round whose points may yet change, if one is running."""


class CommentaryQuery(Struct, kw_only=True):
    players: Annotated[str, Meta(max_length=200)] = ""
    """Ids of entrants to pin, joined by commas."""
    limit: Annotated[int, Meta(ge=1, le=8)] = 4
    """The number of boards. The round's leaders fill what `players` leaves."""


class CommentaryBoard(Struct, kw_only=True):
    """What one entrant sees."""

    player: Player
    """The entrant."""
    pinned: bool
    """Whether they were asked for in `players`."""
    race_id: str
    """The race's id."""
    seat: int
    """The seat's number, from 0."""
    status: SeatStatus
    """How their game stands."""
    n: int
    """The number of events in their log."""
    foundation: int
    """The number of cards placed, of 104."""
    time_ms: int
    """When that many cards were first placed, in milliseconds from the start."""
    board: Board | None
    """Their position. Null during their countdown."""


class Commentary(Struct):
    """The boards that a commentator sees."""

    round: int | None
    """The latest round that has opened, if any has."""
    boards: list[CommentaryBoard]
    """Those that are pinned, and then the leaders'."""


class LeagueQuery(StandingsQuery, kw_only=True):
    period: str = "all"
    """`all`, `month`, `year`, or one in UTC such as `2026-12` or `2026`."""


class LeagueEntry(Struct, kw_only=True):
    """A member's place in a league table."""

    rank: int
    """The place, from 1. Equal results share one."""
    player: Player
    """The member."""
    points: int
    """Their tournament points, summed."""
    tournaments: int
    """The number of tournaments in which they scored."""
    wins: int
    """The number that they won."""


class LeagueTable(Struct):
    """Members' points, summed over the club's tournaments that finished in `period`."""

    period: str
    """`all`, or a month or a year such as `2026-12` or `2026`."""
    entries: list[LeagueEntry]
    """Best first."""
    next: str | None
    """The `cursor` of the following page, or null on the last."""
    total: int
    """The number of entries on all pages."""
