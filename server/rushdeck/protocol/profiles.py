"""What anybody may know about a player."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.fields import PageQuery, VariantId
from rushdeck.protocol.players import Player


class Streak(Struct):
    """Days in a row with an attempt at the daily."""

    current: int
    """The streak now. It lasts until a day is missed."""
    best: int
    """The longest so far."""


class Rating(Struct):
    rating: int
    """The rating now. It begins at 1500."""
    provisional: bool
    """True until the tenth rated race."""
    races: int
    """The number of rated races played."""


class BestTime(Struct):
    time_ms: int
    """How long the win took."""
    race_id: str
    """The race's id."""
    flagged: bool = False
    """Whether the game was played at an inhuman pace."""
    seat: int = 0
    """The seat's number, from 0."""
    sealed: bool = False
    """Whether the game is of a daily that is still sealed. Only its player can then replay it."""


class VariantProfile(Struct):
    """A player's record in one game."""

    variant: str
    """The game's id."""
    games: int
    """The number of games played."""
    wins: int
    """The number of games with every card placed."""
    firsts: int
    """The number of first places against rivals, each with at least one card."""
    best_time: BestTime | None
    """The fastest win, if there is one."""
    streak: Streak
    """Days in a row with an attempt at the daily."""
    rating: Rating | None
    """Null until the first rated race."""


class Profile(Struct):
    """What anybody may know about a player."""

    player: Player
    """The player."""
    created_at: datetime
    """When the player signed up."""
    variants: list[VariantProfile]
    """Their record in each game."""
    online: bool = False
    """Whether they have a socket open. False if they hide that."""
    current_race: str | None = None
    """The id of a public race that they are playing, unless they hide that."""


class PlayerQuery(Struct):
    name: Annotated[str, Meta(max_length=100, description="A name, or its beginning.")]


class FoundPlayer(Player):
    online: bool = False
    """Whether they have a socket open. False if they hide that."""


class FoundPlayers(Struct):
    """The players that a search found."""

    players: list[FoundPlayer]
    """The exact match first, then names that begin so."""


class Rival(Struct):
    """Somebody whom the caller has played, and their latest race together."""

    player: Player
    """The rival."""
    online: bool
    """Whether they have a socket open. False if they hide that."""
    race_id: str
    """The race's id."""
    variant: str
    """The game of that race."""
    finished_at: datetime
    """When that race finished."""


class RivalList(Struct):
    """Whom the caller has lately played."""

    rivals: list[Rival]
    """Latest first."""


class HistoryQuery(PageQuery, kw_only=True):
    variant: VariantId | None = None
    """A game's id, to give only its races."""


class RatingPoint(Struct):
    at: datetime
    """When the rating changed."""
    rating: int
    """The rating after the change."""
    race_id: str
    """The race that changed it."""


class RatingHistory(Struct):
    """A page of a player's ratings."""

    points: list[RatingPoint]
    """Newest first."""
    next: str | None
    """The `cursor` of the following page, or null on the last."""
