"""The daily challenge."""

import contextlib
from collections.abc import AsyncIterator
from datetime import date
from random import Random

from rushdeck import protocol
from rushdeck.features.daily import store
from rushdeck.features.deals.service.pool_filler import PoolFiller
from rushdeck.features.deals.service.proven_deal_retry import ProvenDealRetry
from rushdeck.features.deals.service.variants import variant_id
from rushdeck.features.deals.store import ReserveEmpty
from rushdeck.features.fairplay.model.links import Origin
from rushdeck.features.races.model import views
from rushdeck.features.races.store.shared_deals import daily_deals
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.replays.service.exports import Exports
from rushdeck.infra.common.days import day_of, parse_day
from rushdeck.infra.common.identifiers import new_id
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.json_stream import encode
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Daily, DailyPage, ErrorCode, PageQuery, Player, Refusal

MAKE_AHEAD_MS = 600_000
POLL_S = 60
ROWS_PER_ARCHIVED_DAY = 10
"""Finding a day's winner costs about as much as this many rows of a leaderboard."""


class Dailies:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        random: Random,
        scheduler: Scheduler,
        editor: RaceEditor,
        pool: PoolFiller,
        exports: Exports,
    ) -> None:
        self._db, self._clock, self._random = db, clock, random
        self._editor, self._exports = editor, exports
        self._deal_retry = ProvenDealRetry(pool)
        self._latest_found: dict[str, date] = {}
        """By variant. Nearly every request is for today, and a day's deal is never deleted."""
        scheduler.every(POLL_S, self._prepare_next_day)

    async def find(self, variant: str, day: str) -> tuple[str, date]:
        """Parse a typed variant and day, and check that the challenge exists or make today's."""
        variant, today = variant_id(variant), self._today()
        wanted = parse_day(day, today)
        if self._latest_found.get(variant) == wanted:
            return variant, wanted
        if not await self._db.read_one_statement(daily_deals.find, variant, wanted):
            if wanted != today:
                raise Refusal(ErrorCode.NOT_FOUND, f"There was no challenge on {wanted}.")
            await self._make(variant, today)
        if wanted == today:
            self._latest_found[variant] = today
        return variant, wanted

    async def get(self, variant: str, day: str, viewer: str | None) -> Daily:
        variant, found = await self.find(variant, day)
        return await self._db.read(store.read_daily, variant, found, self._today(), viewer)

    async def archive(
        self, budget: Budget, variant: str, query: PageQuery, viewer: str | None
    ) -> DailyPage:
        budget.charge(prices.describing(rows=query.limit * ROWS_PER_ARCHIVED_DAY))
        wanted = variant_id(variant), self._today(), query, viewer
        return await budget.run(
            ("archive", encode(wanted)), lambda: self._db.read(store.read_archive, *wanted)
        )

    async def attempt(
        self, variant: str, player: Player, address: str, device: str | None = None
    ) -> tuple[protocol.Race, bool]:
        """The player's one race of today, and whether this call made it."""
        variant = variant_id(variant)
        race_id, origin = new_id(self._random), Origin(address, device)
        while True:  # Midnight may come between making a day's deal and attempting it.
            made = await self._db.write(
                store.attempt_today, self._editor, variant, player, origin, race_id, self._clock.now
            )
            if made:
                race, is_new = made
                return views.summary(race, player.id), is_new
            await self._make(variant, self._today())

    async def export(self, budget: Budget, variant: str, day: date) -> AsyncIterator[bytes]:
        """`variant` and `day` are as `find` gives them."""
        return await self._exports.replays(budget, store.day_batch, variant, day)

    def _today(self) -> date:
        return day_of(self._clock.now())

    async def _make(self, variant: str, day: date) -> None:
        db = self._db
        await self._deal_retry.run(variant, lambda: db.write(store.make_daily, variant, day))

    async def _prepare_next_day(self) -> None:
        """Uses only pooled deals: a job that waited for the solver would delay shutdown."""
        db, now = self._db, self._clock.now()
        for day in sorted({day_of(now), day_of(now + MAKE_AHEAD_MS)}):
            for variant in await db.read_quick(store.variants_lacking, day):
                with contextlib.suppress(ReserveEmpty):
                    await db.write(store.make_daily, variant, day)
