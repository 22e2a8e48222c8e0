"""Runs of consecutive days with a daily attempt."""

from collections.abc import Sequence
from datetime import date, timedelta

from rushdeck.protocol import Streak

ONE_DAY = timedelta(days=1)


def streak(days: Sequence[date], today: date) -> Streak:
    """`days` are in order. Today is not missed until it is over."""
    best = run = 0
    for index, day in enumerate(days):
        run = run + 1 if index and day - days[index - 1] == ONE_DAY else 1
        best = max(best, run)
    return Streak(run if days and days[-1] >= today - ONE_DAY else 0, best)
