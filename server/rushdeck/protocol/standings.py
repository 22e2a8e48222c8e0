"""A tournament's standings and commentary, and a club's league table."""

from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.board import Board
from rushdeck.protocol.fields import PageQuery, SeatStatus
from rushdeck.protocol.players import Player


class StandingsQuery(PageQuery, kw_only=True):
    """`around` is a player's id, and centres the page on them."""

    around: str | None = None


class RoundResult(Struct, kw_only=True):
    """`race_id` and `seat` lead to its replay. A `dropped` or `struck` result is not summed."""

    round: int
    points: int
    foundation: int
    time_ms: int
    race_id: str
    seat: int
    status: SeatStatus
    dropped: bool
    struck: bool
    flagged: bool


class Standing(Struct, kw_only=True):
    """`rounds` has those in which the entrant had a seat.

    `out_after` is the round after which they failed to qualify.
    """

    rank: int
    player: Player
    points: int
    foundation: int
    time_ms: int
    out_after: int | None
    withdrawn: bool
    rounds: list[RoundResult]


class Standings(Struct):
    """`live_round` is the round whose points may yet change, if one is running."""

    entries: list[Standing]
    next: str | None
    total: int
    live_round: int | None


class CommentaryQuery(Struct, kw_only=True):
    """`players` has ids to pin, joined by commas. The round's leaders fill up to `limit`."""

    players: Annotated[str, Meta(max_length=200)] = ""
    limit: Annotated[int, Meta(ge=1, le=8)] = 4


class CommentaryBoard(Struct, kw_only=True):
    """What one entrant sees. `board` is null during their countdown."""

    player: Player
    pinned: bool
    race_id: str
    seat: int
    status: SeatStatus
    n: int
    foundation: int
    time_ms: int
    board: Board | None


class Commentary(Struct):
    """`round` is the latest that has opened, if any has."""

    round: int | None
    boards: list[CommentaryBoard]


class LeagueQuery(StandingsQuery, kw_only=True):
    """`period` is `all`, `month`, `year`, or one in UTC such as `2026-12` or `2026`."""

    period: str = "all"


class LeagueEntry(Struct, kw_only=True):
    """`tournaments` counts those in which the member scored, and `wins` those that they won."""

    rank: int
    player: Player
    points: int
    tournaments: int
    wins: int


class LeagueTable(Struct):
    """Members' points, summed over the club's tournaments that finished in `period`."""

    period: str
    entries: list[LeagueEntry]
    next: str | None
    total: int
