"""Races and their seats."""

from datetime import date, datetime
from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.fields import (
    Difficulty,
    MoveNumber,
    MoveText,
    PageQuery,
    RaceKind,
    RaceStatus,
    SeatCount,
    SeatKind,
    SeatNumber,
    SeatStatus,
    Strength,
    VariantId,
)
from rushdeck.protocol.players import Player


class RatingChange(Struct):
    before: int
    after: int
    provisional: bool


class Seat(Struct, kw_only=True):
    """A seat's progress.

    `time_ms` is when it first had its `foundation` cards placed. `rank` is null before the start
    and final once the race has finished. `flagged` marks an inhuman pace, and `struck` a result
    that the operator took off the boards. A struck seat is ranked last, except in a replay, whose
    ranks are those of the play.

    `invited` marks a reserved seat whose player has yet to accept. `connected` says that the
    player has the race's socket open, and is null if they hide that. While they play,
    `away_since` is their last sign of life if they have no socket, and `claimable_at` is when a
    rival may resign the seat. A move postpones both. `ended_by` says why the server resigned it:
    `claim`, `absence`, `forfeit`, `removal` or `limit`.
    """

    seat: int
    player: Player
    ready: bool
    status: SeatStatus
    n: int
    foundation: int
    time_ms: int
    rank: int | None
    kind: SeatKind = "player"
    strength: Strength | None = None
    flagged: bool = False
    struck: bool = False
    rating: RatingChange | None = None
    invited: bool = False
    connected: bool | None = None
    away_since: datetime | None = None
    claimable_at: datetime | None = None
    ended_by: str | None = None


class Departure(Struct):
    """A player who lost a seat.

    `reason` is `declined`, `uninvited`, `kicked`, `left_out` or `removed`.
    """

    player: Player
    reason: str


class Race(Struct, kw_only=True):
    """One deal, and the seats that each play their own copy of it.

    `seed` and `solution` are null while secret. `day` is set for a daily attempt and for practice
    on a past daily. `moved_to` names the lobby that this one was merged into, and `rematch`, which
    only this race's players see, the race that follows it.

    `host` is a seat's number. A lobby is cancelled at `closes_at`, and a listed one is `off_list`
    while its host is gone. `departed` is whole for the race's players, and shows anybody else only
    their own entry. `chosen_difficulty` is what was asked for, and `difficulty` what was dealt.

    `cancel_reason` is `host`, `empty`, `removed`, `expired`, `absent` or `moved`. A match's
    `unrated_reason` is `seats`, `pair_limit`, `outage` or `no_board`. Reasons may be added.

    A race in a tournament has its `tournament_id` and `round`.
    """

    id: str
    version: int
    kind: RaceKind
    variant: str
    status: RaceStatus
    capacity: int
    time_limit_s: int
    countdown_s: int
    open: bool
    listed: bool
    rated: bool
    outage: bool
    custom_seed: bool
    proven: bool
    difficulty: Difficulty | None
    day: date | None
    commitment: str
    seed: str | None
    solution: list[str] | None
    created_at: datetime
    starts_at: datetime | None
    ends_at: datetime | None
    finished_at: datetime | None
    moved_to: str | None
    rematch: str | None
    seats: list[Seat]
    title: str | None = None
    host: int | None = None
    closes_at: datetime | None = None
    off_list: bool = False
    cancel_reason: str | None = None
    departed: list[Departure] = []
    rematch_of: str | None = None
    chosen_difficulty: Difficulty | None = None
    unrated_reason: str | None = None
    tournament_id: str | None = None
    round: int | None = None


class GhostSource(Struct):
    """A seat of an earlier, unsealed race."""

    race_id: str
    seat: SeatNumber = 0


class NewRace(Struct, kw_only=True):
    """The deal is fresh, of any or of a given `difficulty`, unless one of these names it.

    `seed`: a seed of your own. `day`: that of an unsealed daily challenge. `ghost`: that of an
    earlier race, whose seat is played back in seat 1.

    Each player whose id is in `invite` gets a reserved seat, so `seats` must leave room for them.
    """

    variant: VariantId
    seats: SeatCount = 2
    time_limit_s: Annotated[int, Meta(ge=10, le=7200)] = 1800
    countdown_s: Annotated[int, Meta(ge=0, le=30)] = 3
    open: bool = False
    listed: bool = False
    difficulty: Difficulty | None = None
    seed: str | None = None
    day: date | None = None
    ghost: GhostSource | None = None
    invite: Annotated[list[str], Meta(max_length=99)] = []
    title: Annotated[str, Meta(description="Up to 60 characters of plain text.")] | None = None


class NewInvitations(Struct):
    """The ids of the players to reserve seats for."""

    players: Annotated[list[str], Meta(min_length=1, max_length=99)]


class Kick(Struct):
    """With `player`, an id, nothing happens unless that player is still in the seat."""

    seat: SeatNumber
    player: str | None = None


class NewBot(Struct):
    strength: Strength = "medium"


class NewMove(Struct):
    n: MoveNumber
    move: MoveText


class RaceQuery(PageQuery, kw_only=True):
    status: RaceStatus | None = None


class RacePage(Struct):
    """Newest first."""

    races: list[Race]
    next: str | None


class MatchQuery(PageQuery, kw_only=True):
    variant: VariantId | None = None


class ResultPage(Struct):
    """Oldest first. `next` is never null: ask with it again for what has finished since."""

    races: list[Race]
    next: str
