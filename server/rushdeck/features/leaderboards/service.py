"""Leaderboards."""

from collections.abc import AsyncIterator, Callable, Sequence
from datetime import date
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec import structs

from rushdeck.features.clubs.store.membership import load_club
from rushdeck.features.deals.service.variants import variant_id
from rushdeck.features.leaderboards.model import csv_rows
from rushdeck.features.leaderboards.model.scores import LeaderboardKey
from rushdeck.features.leaderboards.store.pages import (
    game_page,
    period_page,
    rating_page,
    top_places,
)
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
KEEP_FIRST_PAGES_MS = 1000
"""How late a new name, or the day's unsealing, may show on a crowded day's first page."""
SMALLEST_KEPT_PAGE = 20


class _FirstPage(NamedTuple):
    places: Sequence[object]
    page: Leaderboard


class Leaderboards:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock
        self._first_pages: dict[tuple[LeaderboardKey, bool, int], _FirstPage] = {}
        self._keep_until = 0

    async def of_day(
        self, budget: Budget, viewer_id: str | None, variant: str, day: date, query: BoardQuery
    ) -> Leaderboard:
        """`variant` and `day` are as `Dailies.find` gives them."""
        budget.charge(await self._price(viewer_id, query.club, query.limit))
        key = LeaderboardKey.of_period(variant, one_day(day), query.bots)
        if query.cursor is None and query.around is None and query.club is None:
            return await self._first_page(budget, key, query)
        return await self._read(budget, game_page, key, query)

    async def day_as_csv(
        self, budget: Budget, viewer_id: str | None, variant: str, day: date, choice: BoardChoice
    ) -> AsyncIterator[str]:
        """Each piece is a read of its own, so a slow download holds no connection."""
        key = LeaderboardKey.of_period(variant, one_day(day), choice.bots)
        query = BoardQuery(
            limit=CSV_ROWS_PER_READ, bots=choice.bots, flagged=choice.flagged, club=choice.club
        )
        price = await self._price(viewer_id, query.club, query.limit)

        async def pieces() -> AsyncIterator[str]:
            yield csv_rows.HEADER
            while True:
                await budget.throttle(price)
                page = await self._read(budget, game_page, key, query)
                yield csv_rows.csv_lines(page.entries)
                if page.next is None:
                    return
                query.cursor = page.next

        return pieces()

    async def of_week(
        self, budget: Budget, viewer_id: str | None, variant: str, week: str, query: BoardQuery
    ) -> PeriodLeaderboard:
        variant, period = variant_id(variant), parse_week(week, day_of(self._clock.now()))
        return await self._of_period(budget, viewer_id, variant, period, query)

    async def of_month(
        self, budget: Budget, viewer_id: str | None, variant: str, month: str, query: BoardQuery
    ) -> PeriodLeaderboard:
        variant, period = variant_id(variant), parse_month(month, day_of(self._clock.now()))
        return await self._of_period(budget, viewer_id, variant, period, query)

    async def fastest(
        self, budget: Budget, viewer_id: str | None, variant: str, query: BoardQuery
    ) -> Leaderboard:
        budget.charge(await self._price(viewer_id, query.club, query.limit))
        key = LeaderboardKey(variant_id(variant), "fastest", bots=query.bots)
        return await self._read(budget, game_page, key, query)

    async def ratings(
        self, budget: Budget, viewer_id: str | None, variant: str, query: BoardQuery
    ) -> RatingLeaderboard:
        budget.charge(await self._price(viewer_id, query.club, query.limit))
        key = LeaderboardKey(variant_id(variant), "ratings", bots=query.bots)
        return await self._read(budget, rating_page, key, query)

    async def _first_page(
        self, budget: Budget, key: LeaderboardKey, query: BoardQuery
    ) -> Leaderboard:
        """Everybody who ends a daily asks for it. Who is on it, and the total, are never stale."""
        places, total = await self._db.read_one_statement(top_places, key, query)
        if (now := self._clock.steady()) >= self._keep_until:
            self._first_pages, self._keep_until = {}, now + KEEP_FIRST_PAGES_MS
        pages, which = self._first_pages, (key, query.flagged, query.limit)
        if which in pages and pages[which].places == places:
            return structs.replace(pages[which].page, total=total)
        page = await self._read(budget, game_page, key, query)
        if page.next and query.limit >= SMALLEST_KEPT_PAGE:
            pages[which] = _FirstPage(places, page)
        return page

    async def _of_period(
        self, budget: Budget, viewer_id: str | None, variant: str, period: Period, query: BoardQuery
    ) -> PeriodLeaderboard:
        days = (period.last - period.first).days + 1
        rows = query.limit * (1 + days // DAYS_PER_ROW)
        budget.charge(await self._price(viewer_id, query.club, rows))
        today = day_of(self._clock.now())
        return await self._read(budget, period_page, variant, period, today, query)

    async def _price(self, viewer_id: str | None, club_id: str | None, rows: int) -> int:
        """What a page costs. A club's page is refused here to anybody but its members."""
        if club_id is None:
            return prices.describing(rows=rows)
        club = await self._db.read_quick(load_club, club_id, viewer_id)
        club.require_member()
        return prices.describing(rows=rows) + prices.ranking_members(club.member_count)

    async def _read(self, budget: Budget, read_page: Callable[..., T], *arguments: object) -> T:
        read = partial(self._db.read, read_page, *arguments)
        return await budget.run((read_page, encode(arguments)), read)
