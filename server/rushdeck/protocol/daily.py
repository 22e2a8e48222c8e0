"""The daily challenge."""

from datetime import date, datetime
from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.fields import Difficulty
from rushdeck.protocol.leaderboards import Entry
from rushdeck.protocol.races import Race


class NewAttempt(Struct):
    """What a client may say as it begins a daily attempt, or one at a tournament's round."""

    device: Annotated[str, Meta(min_length=8, max_length=64)] | None = None
    """A random id that the client keeps, whoever plays. Only a keyed hash of it is stored."""


class Daily(Struct, kw_only=True):
    """One variant's challenge on one UTC day.

    It is sealed until the day has closed and its last attempt has ended.
    """

    day: date
    """The date in UTC."""
    variant: str
    """The game's id."""
    commitment: str
    """A hash of the deal, given before play, against which the seed can be checked."""
    closes_at: datetime
    """When the day ends. No attempt can begin after it."""
    seed: str | None
    """The deal's seed. Null while sealed."""
    solution: list[str] | None
    """Moves that win the deal. Null while sealed."""
    difficulty: Difficulty | None
    """How hard the solver found the deal."""
    entries: int
    """The number of results on the day's leaderboard."""
    winner: Entry | None
    """The best result. Null while sealed, or if nobody placed a card."""
    attempt: Race | None
    """The caller's own race, if they sent a token and have made one."""
    earlier: date | None = None
    """The nearest day before this one on which the game had a challenge."""
    later: date | None = None
    """The nearest such day after it. Null for today."""
    variants: list[str] = []
    """The ids of all the games that have a challenge on this day."""


class DailyPage(Struct):
    """A page of the archive."""

    days: list[Daily]
    """Newest first."""
    next: str | None
    """The `cursor` of the following page, or null on the last."""
