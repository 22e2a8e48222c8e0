"""Leaderboards."""

from collections.abc import AsyncIterator
from datetime import date

from rushdeck.features.deals.service.variants import variant_id
from rushdeck.features.leaderboards.model import csv_rows as board_csv
from rushdeck.features.leaderboards.model.scores import Board
from rushdeck.features.leaderboards.store.pages import game_board, period_board, rating_board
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

CSV_ROWS_A_READ = 500


class Leaderboards:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock

    async def of_day(self, variant: str, day: date, query: BoardQuery) -> Leaderboard:
        """`variant` and `day` are as `Dailies.find` gives them."""
        board = Board.of_period(variant, one_day(day), query.bots)
        return await self._db.read(game_board, board, query)

    async def day_as_csv(self, variant: str, day: date, choice: BoardChoice) -> AsyncIterator[str]:
        """Each piece is a read of its own, so a slow download holds no connection."""
        yield board_csv.HEADER
        query = BoardQuery(limit=CSV_ROWS_A_READ, bots=choice.bots, flagged=choice.flagged)
        while True:
            page = await self.of_day(variant, day, query)
            yield board_csv.csv_lines(page.entries)
            if page.next is None:
                return
            query.cursor = page.next

    async def of_week(self, variant: str, week: str, query: BoardQuery) -> PeriodLeaderboard:
        variant, period = variant_id(variant), parse_week(week, day_of(self._clock.now()))
        return await self._db.read(period_board, variant, period, query)

    async def of_month(self, variant: str, month: str, query: BoardQuery) -> PeriodLeaderboard:
        variant, period = variant_id(variant), parse_month(month, day_of(self._clock.now()))
        return await self._db.read(period_board, variant, period, query)

    async def fastest(self, variant: str, query: BoardQuery) -> Leaderboard:
        board = Board(variant_id(variant), "fastest", bots=query.bots)
        return await self._db.read(game_board, board, query)

    async def ratings(self, variant: str, query: BoardQuery) -> RatingLeaderboard:
        board = Board(variant_id(variant), "ratings", bots=query.bots)
        return await self._db.read(rating_board, board, query)
