"""Races and their seats."""

from datetime import date, datetime
from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.fields import (
    Difficulty,
    IdempotencyKey,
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
    """The rating before the race."""
    after: int
    """The rating after it."""
    provisional: bool
    """Whether the rating is still provisional."""


class Seat(Struct, kw_only=True):
    """A seat's progress."""

    seat: int
    """The seat's number, from 0."""
    player: Player
    """Who has the seat."""
    ready: bool
    """Whether the player is ready to start."""
    status: SeatStatus
    """How the seat's game stands."""
    n: int
    """The number of events in the seat's log."""
    foundation: int
    """The number of cards placed, of 104."""
    time_ms: int
    """When that many cards were first placed, in milliseconds from the start."""
    rank: int | None
    """The place, from 1. Null before the start, and final once the race has finished."""
    kind: SeatKind = "player"
    """Whether a player, one of the server's bots or a ghost has the seat."""
    strength: Strength | None = None
    """The strength of one of the server's bots."""
    flagged: bool = False
    """Whether the game was played at an inhuman pace."""
    struck: bool = False
    """Whether the result was taken off the boards. A struck seat is ranked last, except in a
    replay, whose ranks are those of the play."""
    rating: RatingChange | None = None
    """What a rated race did to the player's rating."""
    invited: bool = False
    """True for a reserved seat whose player has yet to accept."""
    connected: bool | None = None
    """Whether the player has the race's socket open. Null if they hide that."""
    away_since: datetime | None = None
    """The last sign of life of a player who plays with no socket. A move postpones it."""
    claimable_at: datetime | None = None
    """When a rival may resign the seat. A move postpones it."""
    ended_by: str | None = None
    """Why the server resigned the seat: `claim`, `absence`, `forfeit`, `removal` or `limit`."""


class Departure(Struct):
    """A player who lost a seat."""

    player: Player
    """The player."""
    reason: str
    """`declined`, `uninvited`, `kicked`, `left_out` or `removed`."""


class Race(Struct, kw_only=True):
    """One deal, and the seats that each play their own copy of it."""

    id: str
    """The race's id. For a race that is not listed, it is the invitation."""
    version: int
    """Of two copies of a race, the one with the higher version is the newer."""
    kind: RaceKind
    """How the race was made. A tournament's is `custom`."""
    variant: str
    """The game's id."""
    status: RaceStatus
    """How far the race has come."""
    capacity: int
    """The number of seats in all."""
    time_limit_s: int
    """The time that each seat has to play."""
    countdown_s: int
    """The pause between everybody being ready and the start."""
    open: bool
    """Whether anybody may see every seat's moves and board live."""
    listed: bool
    """Whether the race was made for the public list."""
    rated: bool
    """Whether the result changes ratings."""
    outage: bool
    """Whether the server could not store for part of the race."""
    custom_seed: bool
    """Whether somebody could have known the deal. Such a race sets no record."""
    proven: bool
    """Whether the solver has won this deal."""
    difficulty: Difficulty | None
    """How hard the solver found the deal."""
    day: date | None
    """Set for a daily attempt, and for practice on a past daily."""
    commitment: str
    """A hash of the deal, given before play, against which the seed can be checked."""
    seed: str | None
    """The deal's seed. Null while it is secret."""
    solution: list[str] | None
    """Moves that win a proven deal. Null while it is secret."""
    created_at: datetime
    """When the race was made."""
    starts_at: datetime | None
    """When play begins. Null until the countdown."""
    ends_at: datetime | None
    """When the time runs out. Null until the countdown."""
    finished_at: datetime | None
    """When the race finished."""
    moved_to: str | None
    """The id of the lobby that this one was merged into."""
    rematch: str | None
    """The id of the race that follows this one. Only this race's players see it."""
    seats: list[Seat]
    """The seats that are taken or reserved."""
    title: str | None = None
    """The title that the host gave."""
    host: int | None = None
    """The number of the host's seat, if there is a host."""
    closes_at: datetime | None = None
    """When the lobby is cancelled unless it starts."""
    off_list: bool = False
    """Whether a listed lobby is left out of the list while its host is gone."""
    cancel_reason: str | None = None
    """`host`, `empty`, `removed`, `expired`, `absent` or `moved`. More may be added."""
    departed: list[Departure] = []
    """Who lost a seat. The race's players see all, and anybody else their own entry."""
    rematch_of: str | None = None
    """The id of the race that this one follows."""
    chosen_difficulty: Difficulty | None = None
    """The difficulty that was asked for."""
    unrated_reason: str | None = None
    """For a match: `seats`, `pair_limit`, `outage` or `no_board`. More may be added."""
    tournament_id: str | None = None
    """The race's tournament, if it has one."""
    round: int | None = None
    """The number of its round in that tournament."""
    hinted: bool = False
    """Whether the player of a practice game took a hint. Such a race sets no record."""


class GhostSource(Struct):
    """A seat of an earlier, unsealed race."""

    race_id: str
    """The race's id."""
    seat: SeatNumber = 0
    """The seat's number, from 0."""


class NewRace(Struct, kw_only=True):
    """A race's settings. The deal is fresh, unless `seed`, `day` or `ghost` names it."""

    variant: VariantId
    """The game's id."""
    seats: SeatCount = 2
    """The number of seats. 1 is practice."""
    time_limit_s: Annotated[int, Meta(ge=10, le=7200)] = 1800
    """The time that each seat has to play."""
    countdown_s: Annotated[int, Meta(ge=0, le=30)] = 3
    """The pause between everybody being ready and the start."""
    open: bool = False
    """True lets anybody see every seat's moves and board live."""
    listed: bool = False
    """True puts the race in the public list."""
    difficulty: Difficulty | None = None
    """The difficulty of a fresh deal. Any, if left out."""
    seed: str | None = None
    """A seed of your own: 1 to 64 printable characters."""
    day: date | None = None
    """The date of an unsealed daily challenge, to play its deal."""
    ghost: GhostSource | None = None
    """A seat of an earlier race, to play its deal. It is played back in seat 1."""
    invite: Annotated[list[str], Meta(max_length=99)] = []
    """Ids of players, who each get a reserved seat. `seats` must leave room for them."""
    title: Annotated[str, Meta(description="Up to 60 characters of plain text.")] | None = None
    """A title for the race."""
    idempotency_key: IdempotencyKey | None = None
    """Random text. A repeat with the same key gets the race that the first request made."""


class NewInvitations(Struct):
    """Whom to invite."""

    players: Annotated[list[str], Meta(min_length=1, max_length=99)]
    """The ids of the players to reserve seats for."""


class Kick(Struct):
    """Whom to remove from a lobby."""

    seat: SeatNumber
    """The seat's number, from 0."""
    player: str | None = None
    """An id. With it, nothing happens unless that player is still in the seat."""


class NewBot(Struct):
    strength: Strength = "medium"
    """How well and how fast the bot plays."""


class NewMove(Struct):
    n: MoveNumber
    move: MoveText
    """The move, in the notation of a board's `legal`, or `u` to undo."""


class RaceQuery(PageQuery, kw_only=True):
    status: RaceStatus | None = None
    """Gives only the races with this status."""


class RacePage(Struct):
    """A page of races."""

    races: list[Race]
    """Newest first."""
    next: str | None
    """The `cursor` of the following page, or null on the last."""


class MatchQuery(PageQuery, kw_only=True):
    variant: VariantId | None = None
    """A game's id, to give only its matches."""


class ResultPage(Struct):
    """A page of finished public races."""

    races: list[Race]
    """Oldest first."""
    next: str
    """Never null: ask with it as `cursor` for what has finished since."""
