"""Matches to watch, and results to announce."""

from typing import cast

from msgspec.structs import replace

from rushdeck.features.deals.service.variants import variant_id
from rushdeck.features.public_races import store
from rushdeck.features.races.service.pages import race_page
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.json_stream import JsonStream
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import MatchQuery, PageQuery, RacePage, ResultPage

LATEST = "latest"
PAUSE_MS = 20
"""Between the writes that number a backlog, to leave room for moves."""


class PublicRaces:
    def __init__(self, db: Database, clock: Clock, scheduler: Scheduler) -> None:
        self._db, self._clock = db, clock
        self._has_backlog = False
        self._backlog_job = scheduler.every(1, self._number_backlog)

    async def matches(self, budget: Budget, query: MatchQuery) -> JsonStream[RacePage]:
        if query.variant is not None:
            query = replace(query, variant=variant_id(query.variant))
        page = await budget.read(self._db, store.running_matches, query)
        return race_page(self._db, budget, page, None)

    async def results(self, budget: Budget, query: PageQuery) -> JsonStream[ResultPage]:
        db, cursor = self._db, query.cursor
        # Only on request, so that a server whose results nobody follows does nothing for them.
        if not self._has_backlog and await db.read_quick(store.has_unnumbered):
            await budget.run(store.number_results, self._number)
        if cursor == LATEST:
            # The backlog has yet to get its numbers, so it is told apart by its times.
            not_before = self._clock.now() if self._has_backlog else 0
            cursor = await db.read_quick(store.latest_cursor, not_before)
        search = await db.read_quick(store.plan_search, cursor)
        budget.charge(prices.describing(rows=search.most_passed_over))
        page = await budget.read(db, store.find_results, search, query.limit)
        return cast(JsonStream[ResultPage], race_page(db, budget, page, None))

    async def _number(self) -> None:
        self._has_backlog = await self._db.write(store.number_results)
        if self._has_backlog:
            self._backlog_job.run_by(self._clock.now() + PAUSE_MS)

    async def _number_backlog(self) -> None:
        if self._has_backlog:
            await self._number()
