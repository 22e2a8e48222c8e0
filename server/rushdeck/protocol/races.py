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
    that the operator took off the boards.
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


class Race(Struct, kw_only=True):
    """One deal, and the seats that each play their own copy of it.

    `seed` and `solution` are null while secret. `day` is set for a daily attempt and for practice
    on a past daily. `moved_to` names the lobby that this one was merged into, and `rematch`, which
    only this race's players see, the race that follows it.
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


class GhostSource(Struct):
    """A seat of an earlier, unsealed race."""

    race_id: str
    seat: SeatNumber = 0


class NewRace(Struct, kw_only=True):
    """The deal is fresh, of any or of a given `difficulty`, unless one of these names it.

    `seed`: a seed of your own. `day`: that of an unsealed daily challenge. `ghost`: that of an
    earlier race, whose seat is played back in seat 1.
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
