"""What anybody may know about a player."""

from datetime import datetime

from msgspec import Struct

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
    player: Player
    created_at: datetime
    variants: list[VariantProfile]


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
