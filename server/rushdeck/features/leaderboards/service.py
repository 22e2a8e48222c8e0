"""Leaderboards."""

from collections.abc import AsyncIterator, Callable
from datetime import date
from functools import partial
from typing import TypeVar

from rushdeck.features.deals.service.variants import variant_id
from rushdeck.features.leaderboards.model import csv_rows
from rushdeck.features.leaderboards.model.scores import LeaderboardKey
from rushdeck.features.leaderboards.store.pages import game_page, period_page, rating_page
from rushdeck.infra.common.days import Period, day_of, one_day, parse_month, parse_week
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.json_stream import encode
from rushdeck.protocol import (
    BoardQuery,
    Leaderboard,
    PeriodLeaderboard,
    RatingLeaderboard,
)
from rushdeck.protocol.leaderboards import BoardChoice

T = TypeVar("T")

CSV_ROWS_PER_READ = 500
DAYS_PER_ROW = 4
"""In a week's or a month's entry, this many days cost about as much as the entry itself."""


class Leaderboards:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock

    async def of_day(
        self, budget: Budget, variant: str, day: date, query: BoardQuery
    ) -> Leaderboard:
        """`variant` and `day` are as `Dailies.find` gives them."""
        budget.charge(prices.describing(rows=query.limit))
        key = LeaderboardKey.of_period(variant, one_day(day), query.bots)
        return await self._read(budget, game_page, key, query)

    async def day_as_csv(
        self, budget: Budget, variant: str, day: date, choice: BoardChoice
    ) -> AsyncIterator[str]:
        """Each piece is a read of its own, so a slow download holds no connection."""
        yield csv_rows.HEADER
        key = LeaderboardKey.of_period(variant, one_day(day), choice.bots)
        query = BoardQuery(limit=CSV_ROWS_PER_READ, bots=choice.bots, flagged=choice.flagged)
        while True:
            await budget.throttle(prices.describing(rows=query.limit))
            page = await self._read(budget, game_page, key, query)
            yield csv_rows.csv_lines(page.entries)
            if page.next is None:
                return
            query.cursor = page.next

    async def of_week(
        self, budget: Budget, variant: str, week: str, query: BoardQuery
    ) -> PeriodLeaderboard:
        variant, period = variant_id(variant), parse_week(week, day_of(self._clock.now()))
        return await self._of_period(budget, variant, period, query)

    async def of_month(
        self, budget: Budget, variant: str, month: str, query: BoardQuery
    ) -> PeriodLeaderboard:
        variant, period = variant_id(variant), parse_month(month, day_of(self._clock.now()))
        return await self._of_period(budget, variant, period, query)

    async def fastest(self, budget: Budget, variant: str, query: BoardQuery) -> Leaderboard:
        budget.charge(prices.describing(rows=query.limit))
        key = LeaderboardKey(variant_id(variant), "fastest", bots=query.bots)
        return await self._read(budget, game_page, key, query)

    async def ratings(self, budget: Budget, variant: str, query: BoardQuery) -> RatingLeaderboard:
        budget.charge(prices.describing(rows=query.limit))
        key = LeaderboardKey(variant_id(variant), "ratings", bots=query.bots)
        return await self._read(budget, rating_page, key, query)

    async def _of_period(
        self, budget: Budget, variant: str, period: Period, query: BoardQuery
    ) -> PeriodLeaderboard:
        days = (period.last - period.first).days + 1
        budget.charge(prices.describing(rows=query.limit * (1 + days // DAYS_PER_ROW)))
        return await self._read(budget, period_page, variant, period, query)

    async def _read(self, budget: Budget, read_page: Callable[..., T], *arguments: object) -> T:
        read = partial(self._db.read, read_page, *arguments)
        return await budget.run((read_page, encode(arguments)), read)
