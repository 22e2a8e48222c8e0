"""Unsealing a daily's seed, once its day has closed and its last attempt has ended."""

from rushdeck.features.daily.store import closed_but_sealed
from rushdeck.features.races.store.shared_deals import daily_deals
from rushdeck.infra.common.days import closes_at, day_of
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler

POLL_S = 60
POLL_WHILE_IN_PLAY_MS = 1000


class DailyUnsealer:
    def __init__(self, db: Database, clock: Clock, scheduler: Scheduler) -> None:
        self._db, self._clock = db, clock
        self._job = scheduler.every(POLL_S, self._unseal_closed_days)

    async def _unseal_closed_days(self) -> None:
        today = day_of(self._clock.now())
        self._job.run_by(closes_at(today))
        for variant, day in await self._db.read_quick(closed_but_sealed, today):
            self._job.run_by(self._clock.now() + POLL_WHILE_IN_PLAY_MS)
            if not await self._db.read_quick(daily_deals.is_in_play, variant, day):
                await self._db.write(daily_deals.unseal, variant, day)
