"""The daily challenge."""

from datetime import date, datetime

from msgspec import Struct

from rushdeck.protocol.fields import Difficulty
from rushdeck.protocol.leaderboards import Entry
from rushdeck.protocol.races import Race


class Daily(Struct, kw_only=True):
    """One variant's challenge on one UTC day.

    `seed`, `solution` and `winner` are null until the day has closed and its last attempt has
    ended. `attempt` is the caller's own, if they sent a token and have made one.
    """

    day: date
    variant: str
    commitment: str
    closes_at: datetime
    seed: str | None
    solution: list[str] | None
    difficulty: Difficulty | None
    entries: int
    winner: Entry | None
    attempt: Race | None


class DailyPage(Struct):
    """Newest first."""

    days: list[Daily]
    next: str | None
