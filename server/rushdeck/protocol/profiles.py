"""What anybody may know about a player."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.fields import PageQuery, VariantId
from rushdeck.protocol.players import Player


class Streak(Struct):
    """Days in a row with an attempt at the daily. `current` lasts until a day is missed."""

    current: int
    best: int


class Rating(Struct):
    rating: int
    provisional: bool
    races: int


class BestTime(Struct):
    time_ms: int
    race_id: str
    flagged: bool = False


class VariantProfile(Struct):
    """`wins` counts games with every card placed; `firsts`, first places against rivals."""

    variant: str
    games: int
    wins: int
    firsts: int
    best_time: BestTime | None
    streak: Streak
    rating: Rating | None


class Profile(Struct):
    """`current_race` is a public race being played. A player can hide it, and `online` too."""

    player: Player
    created_at: datetime
    variants: list[VariantProfile]
    online: bool = False
    current_race: str | None = None


class PlayerQuery(Struct):
    name: Annotated[str, Meta(max_length=100, description="A name, or its beginning.")]


class FoundPlayer(Player):
    online: bool = False


class FoundPlayers(Struct):
    """The exact match first, then names that begin so."""

    players: list[FoundPlayer]


class Rival(Struct):
    """Somebody whom the caller has played, and their latest race together."""

    player: Player
    online: bool
    race_id: str
    variant: str
    finished_at: datetime


class RivalList(Struct):
    """Latest first."""

    rivals: list[Rival]


class HistoryQuery(PageQuery, kw_only=True):
    variant: VariantId | None = None


class RatingPoint(Struct):
    at: datetime
    rating: int
    race_id: str


class RatingHistory(Struct):
    """Newest first."""

    points: list[RatingPoint]
    next: str | None
