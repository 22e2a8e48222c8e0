"""Inside the server, a time of day is a count of Unix milliseconds."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class ClockReading(NamedTuple):
    """The time of day, and what to add to it to undo every step that the clock has made."""

    now: int
    shift_ms: int

    @property
    def steady(self) -> int:
        return self.now + self.shift_ms


def to_datetime(unix_ms: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=unix_ms)


def to_unix_ms(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(milliseconds=1)
