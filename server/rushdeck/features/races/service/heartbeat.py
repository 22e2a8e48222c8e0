"""The heartbeat: it keeps the clock right, notices outages, and stores who is present."""

import logging

from rushdeck.features.players.service.presence import Presence
from rushdeck.features.races.model import clock_steps
from rushdeck.features.races.store import heartbeat as store
from rushdeck.infra.common.batches import batches_of
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler

log = logging.getLogger(__name__)

BEAT_EVERY_S = 2
TRIES = 3
PLAYERS_PER_STATEMENT = 1000


async def set_clock(db: Database, clock: Clock) -> None:
    """For a process that is starting. It stores nothing."""
    last, offset_ms = await db.read_quick(store.last_beat), await db.clock_offset_ms()
    clock.correct(clock.read(), clock_steps.at_start(last, clock.reference_ms(offset_ms)))


class Heartbeat:
    def __init__(
        self, db: Database, clock: Clock, scheduler: Scheduler, presence: Presence
    ) -> None:
        self._db, self._clock, self._presence = db, clock, presence
        self._job = scheduler.every(BEAT_EVERY_S, self._beat)
        self._swept_for_shift_ms: int | None = None

    async def beat_now(self) -> None:
        """Unlike the job, it raises if the database is unreachable."""
        async with self._job.lock:
            await self._beat()

    async def _beat(self) -> None:
        for _ in range(TRIES):
            if await self._try_to_beat():
                break
        shift_ms = self._clock.read().shift_ms
        if shift_ms != self._swept_for_shift_ms:
            await self._db.write_first(store.make_shifted_races_due, shift_ms)
            self._swept_for_shift_ms = shift_ms
        await self._store_presence()

    async def _try_to_beat(self) -> bool:
        db, clock = self._db, self._clock
        last, offset_ms = await db.read_quick(store.last_beat), await db.clock_offset_ms()
        own, reference = clock.read(), clock.reference_ms(offset_ms)
        right = clock_steps.while_running(own, last, reference)
        if last and clock_steps.is_outage(last, right):
            is_stored = await db.write_first(store.beat_after_outage, last, right)
        else:
            is_stored = await db.write_one_statement(store.beat, last, right)
        if not is_stored:  # Another process was quicker, and may have recorded a step.
            return False
        if step_ms := own.shift_ms - right.shift_ms:
            log.warning("The clock has stepped by %+d ms. Games keep their true times.", step_ms)
        clock.correct(own, right)
        return True

    async def _store_presence(self) -> None:
        seen, now = self._presence.collect(), self._clock.now()
        try:
            for some in batches_of(seen, PLAYERS_PER_STATEMENT):
                await self._db.write_one_statement(store.mark_seen, some, now)
        except Unavailable:
            self._presence.saw(*seen)
            raise
