"""The server and its players, as a moderator sees them."""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct

from rushdeck.protocol.fields import PageQuery, SeatStatus
from rushdeck.protocol.players import Player

PlayerGroup: TypeAlias = Literal["online", "reported", "flagged", "banned", "moderators"]


class VariantOverview(Struct):
    """One game, on the current UTC day."""

    variant: str
    """The game's id."""
    pool: int
    """Proven deals in stock."""
    races: int
    """Races that were made today and have finished."""
    daily_results: int
    """People's results on today's leaderboard."""
    flagged: int
    """How many of those are flagged."""


class Overview(Struct):
    """The server at a glance, over all its processes."""

    players: int
    """Accounts that have not been deleted."""
    online: int
    """Players with a socket open."""
    banned: int
    """Players who are banned."""
    races_waiting: int
    """Lobbies, searches and countdowns."""
    races_running: int
    """Races under way."""
    open_reports: int
    """Results and names whose reports wait for a moderator."""
    open_evidence: int
    """Results whose evidence does."""
    variants: list[VariantOverview]
    """Each game's figures."""


class Ban(Struct):
    reason: str | None
    """What the player is shown."""
    since: datetime
    """When it began."""
    ends_at: datetime | None
    """Null if it never ends."""


class PlayerRecord(Struct):
    """A player as a moderator sees them."""

    player: Player
    """With their real name, even if they are banned."""
    created_at: datetime
    """When they signed up."""
    seen_at: datetime
    """When they were last seen, to within an hour."""
    online: bool
    """Whether they have a socket open, whatever their privacy setting."""
    has_password: bool
    """False for a guest."""
    moderator: bool
    """Whether the operator has made them one."""
    ban: Ban | None
    """Null unless they are banned."""
    flagged: int
    """Their flagged results that are not struck."""
    open_reports: int
    """Their results and names that have open reports."""


class PlayerSearch(PageQuery, kw_only=True):
    name: str = ""
    """Any part of a name, or a whole id."""
    only: PlayerGroup | None = None
    """Keep to this group."""


class PlayerRecordPage(Struct):
    players: list[PlayerRecord]
    """An exact match first, and then the newest."""
    next: str | None
    """The `cursor` of the next page, or null on the last."""


class PlayerResult(Struct):
    race_id: str
    """The race's id."""
    seat: int
    """The seat's number."""
    variant: str
    """The game's id."""
    kind: str
    """`custom`, `match`, `daily`, `live_round` or `window_round`. More may come."""
    finished_at: datetime
    """When the race finished."""
    status: SeatStatus
    """How the game ended."""
    foundation: int
    """Cards placed."""
    time_ms: int
    """The time to the last card placed."""
    flagged: bool
    """Whether no person could have played it."""
    struck: bool
    """Whether it has been struck."""


class PlayerResultPage(Struct):
    results: list[PlayerResult]
    """Newest first."""
    next: str | None
    """The `cursor` of the next page, or null on the last."""


class EvidenceQuery(PageQuery, kw_only=True):
    player: str | None = None
    """Only this player's, open and reviewed alike."""
    reviewed: bool = False
    """List what has been reviewed, instead of what waits."""
