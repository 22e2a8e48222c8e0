"""The daily challenge."""

import contextlib
from collections.abc import AsyncIterator
from datetime import date
from random import Random

from rushdeck import protocol
from rushdeck.features.daily import store as dailies
from rushdeck.features.deals.service.pool_filler import Pool
from rushdeck.features.deals.service.proven_deal_retry import Reserve
from rushdeck.features.deals.service.variants import variant_id
from rushdeck.features.deals.store import ReserveEmpty
from rushdeck.features.races.model import views
from rushdeck.features.races.store.shared_deals import daily_deals
from rushdeck.features.replays.service.exports import stream_batches
from rushdeck.infra.common.days import day_of, parse_day
from rushdeck.infra.common.identifiers import new_id
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Daily, DailyPage, ErrorCode, PageQuery, Player, Refusal, Replay

MAKE_AHEAD_MS = 600_000
LOOK_EVERY_S = 60


class Dailies:
    def __init__(
        self, db: Database, clock: Clock, random: Random, scheduler: Scheduler, pool: Pool
    ) -> None:
        self._db, self._clock, self._random = db, clock, random
        self._reserve = Reserve(pool)
        scheduler.every(LOOK_EVERY_S, self._make_ahead)

    async def find(self, variant: str, day: str) -> tuple[str, date]:
        """The challenge that somebody meant. Today's is made if need be."""
        variant, today = variant_id(variant), self._today()
        wanted = parse_day(day, today)
        if not await self._db.glance(daily_deals.find, variant, wanted):
            if wanted != today:
                raise Refusal(ErrorCode.NOT_FOUND, f"There was no challenge on {wanted}.")
            await self._make(variant, today)
        return variant, wanted

    async def get(self, variant: str, day: str, viewer: str | None) -> Daily:
        return await self._db.read(dailies.read_daily, *await self.find(variant, day), viewer)

    async def archive(self, variant: str, query: PageQuery, viewer: str | None) -> DailyPage:
        read = self._db.read
        return await read(dailies.read_archive, variant_id(variant), self._today(), query, viewer)

    async def attempt(self, variant: str, player: Player) -> tuple[protocol.Race, bool]:
        """The player's one race of today, and whether this call made it."""
        variant = variant_id(variant)
        race_id = new_id(self._random)
        while True:  # Midnight may come between making a day's deal and attempting it.
            made = await self._db.write(
                dailies.attempt_today, variant, player, race_id, self._clock.now
            )
            if made:
                race, is_new = made
                return views.summary(race, player.id), is_new
            await self._make(variant, self._today())

    async def export(self, variant: str, day: date) -> AsyncIterator[list[Replay]]:
        """`variant` and `day` are as `find` gives them."""
        read = self._db.read
        return await stream_batches(lambda after: read(dailies.day_batch, variant, day, after))

    def _today(self) -> date:
        return day_of(self._clock.now())

    async def _make(self, variant: str, day: date) -> None:
        db = self._db
        await self._reserve.run(variant, lambda: db.write(dailies.make_daily, variant, day))

    async def _make_ahead(self) -> None:
        """Only from deals at hand: a job that waited for the solver would hold up shutdown."""
        db, now = self._db, self._clock.now()
        for day in sorted({day_of(now), day_of(now + MAKE_AHEAD_MS)}):
            for variant in await db.glance(dailies.variants_lacking, day):
                with contextlib.suppress(ReserveEmpty):
                    await db.write(dailies.make_daily, variant, day)
