"""Leaderboards."""

from collections.abc import AsyncIterator
from datetime import date

from rushdeck.features.deals.service.variants import variant_id
from rushdeck.features.leaderboards.model import csv_rows
from rushdeck.features.leaderboards.model.scores import LeaderboardKey
from rushdeck.features.leaderboards.store.pages import game_page, period_page, rating_page
from rushdeck.infra.common.days import day_of, one_day, parse_month, parse_week
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.protocol import (
    BoardQuery,
    Leaderboard,
    PeriodLeaderboard,
    RatingLeaderboard,
)
from rushdeck.protocol.leaderboards import BoardChoice

CSV_ROWS_PER_READ = 500


class Leaderboards:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock

    async def of_day(self, variant: str, day: date, query: BoardQuery) -> Leaderboard:
        """`variant` and `day` are as `Dailies.find` gives them."""
        leaderboard = LeaderboardKey.of_period(variant, one_day(day), query.bots)
        return await self._db.read(game_page, leaderboard, query)

    async def day_as_csv(self, variant: str, day: date, choice: BoardChoice) -> AsyncIterator[str]:
        """Each piece is a read of its own, so a slow download holds no connection."""
        yield csv_rows.HEADER
        query = BoardQuery(limit=CSV_ROWS_PER_READ, bots=choice.bots, flagged=choice.flagged)
        while True:
            page = await self.of_day(variant, day, query)
            yield csv_rows.csv_lines(page.entries)
            if page.next is None:
                return
            query.cursor = page.next

    async def of_week(self, variant: str, week: str, query: BoardQuery) -> PeriodLeaderboard:
        variant, period = variant_id(variant), parse_week(week, day_of(self._clock.now()))
        return await self._db.read(period_page, variant, period, query)

    async def of_month(self, variant: str, month: str, query: BoardQuery) -> PeriodLeaderboard:
        variant, period = variant_id(variant), parse_month(month, day_of(self._clock.now()))
        return await self._db.read(period_page, variant, period, query)

    async def fastest(self, variant: str, query: BoardQuery) -> Leaderboard:
        leaderboard = LeaderboardKey(variant_id(variant), "fastest", bots=query.bots)
        return await self._db.read(game_page, leaderboard, query)

    async def ratings(self, variant: str, query: BoardQuery) -> RatingLeaderboard:
        leaderboard = LeaderboardKey(variant_id(variant), "ratings", bots=query.bots)
        return await self._db.read(rating_page, leaderboard, query)
