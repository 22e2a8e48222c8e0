"""UTC days, ISO weeks and months. The machine's time zone plays no part."""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import Literal, NamedTuple

from rushdeck.infra.common.identifiers import without_trailing_marks
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import ErrorCode, Refusal

DAY_MS = 86_400_000

_EPOCH = date(1970, 1, 1)
_DAY = re.compile(r"([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})")
_WEEK = re.compile(r"([0-9]{4})-?w([0-9]{1,2})")
_MONTH = re.compile(r"([0-9]{4})-([0-9]{1,2})")


class Period(NamedTuple):
    """The days from `first` to `last`, with both."""

    kind: Literal["day", "week", "month"]
    name: str
    first: date
    last: date


def day_of(unix_ms: int) -> date:
    return to_datetime(unix_ms).date()


def closes_at(day: date) -> int:
    return ((day - _EPOCH).days + 1) * DAY_MS


def one_day(day: date) -> Period:
    return Period("day", day.isoformat(), day, day)


def week_of(day: date) -> Period:
    year, week, weekday = day.isocalendar()
    monday = day - timedelta(days=weekday - 1)
    return Period("week", f"{year:04}-W{week:02}", monday, monday + timedelta(days=6))


def month_of(day: date) -> Period:
    last = day.replace(day=monthrange(day.year, day.month)[1])
    return Period("month", f"{day.year:04}-{day.month:02}", day.replace(day=1), last)


def periods_of(day: date) -> tuple[Period, Period, Period]:
    """The day, its week and its month."""
    return one_day(day), week_of(day), month_of(day)


def parse_day(typed: str, today: date) -> date:
    text = _tidied(typed)
    if text == "today":
        return today
    year, month, day = _numbers(_DAY, text, "A day is `today` or written like 2026-12-25.")
    try:
        return _begun(date(year, month, day), today, "day")
    except ValueError:
        raise _not_in_calendar(f"day {text}") from None


def parse_week(typed: str, today: date) -> Period:
    text = _tidied(typed)
    if text == "current":
        return week_of(today)
    year, week = _numbers(_WEEK, text, "A week is `current` or written like 2026-W52.")
    try:
        return week_of(_begun(date.fromisocalendar(year, week, 1), today, "week"))
    except ValueError:
        raise _not_in_calendar(f"week {week} in {year}") from None


def parse_month(typed: str, today: date) -> Period:
    text = _tidied(typed)
    if text == "current":
        return month_of(today)
    year, month = _numbers(_MONTH, text, "A month is `current` or written like 2026-12.")
    try:
        return month_of(_begun(date(year, month, 1), today, "month"))
    except ValueError:
        raise _not_in_calendar(f"month {text}") from None


def _tidied(typed: str) -> str:
    return without_trailing_marks(typed).strip().lower()


def _numbers(shape: re.Pattern[str], text: str, advice: str) -> list[int]:
    match = shape.fullmatch(text)
    if match is None:
        raise Refusal(ErrorCode.BAD_DAY, advice)
    return [int(part) for part in match.groups()]


def _begun(first: date, today: date, noun: str) -> date:
    if first > today:
        raise Refusal(ErrorCode.NOT_FOUND, f"That {noun} has not begun: in UTC it is {today}.")
    return first


def _not_in_calendar(what: str) -> Refusal:
    return Refusal(ErrorCode.BAD_DAY, f"The calendar has no {what}.")
