"""The periods of a league table: a UTC month, a year, or all time."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from rushdeck.infra.common.times import to_datetime, to_unix_ms
from rushdeck.protocol import ErrorCode, Refusal

_YEAR_AND_MONTH = re.compile(r"([2-8][0-9]{3})(?:-(0?[1-9]|1[0-2]))?")


class Season(NamedTuple):
    name: str
    first: int
    last: int
    """Both in Unix milliseconds."""


def parse_season(typed: str, now: int) -> Season:
    text, today = typed.strip().lower(), to_datetime(now)
    if text == "all":
        return Season(text, 0, 2**62)
    found = _YEAR_AND_MONTH.fullmatch(
        {"month": f"{today:%Y-%m}", "year": f"{today:%Y}"}.get(text, text)
    )
    if found is None:
        message = "period: Give all, month, year, or one such as 2026-12 or 2026."
        raise Refusal(ErrorCode.BAD_DAY, message)
    year, month, months = int(found[1]), int(found[2] or 1), 1 if found[2] else 12
    name = f"{year}-{month:02}" if found[2] else str(year)
    return Season(name, _start(year, month), _start(year, month + months) - 1)


def _start(year: int, month: int) -> int:
    """`month` may be 13."""
    return to_unix_ms(datetime(year + (month - 1) // 12, (month - 1) % 12 + 1, 1, tzinfo=UTC))
