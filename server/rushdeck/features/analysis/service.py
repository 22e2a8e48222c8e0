"""Analysis of finished races: made when first asked for, in the worker, and then stored."""

import asyncio
import contextlib
from collections.abc import Mapping
from itertools import zip_longest

from rushdeck.features.analysis import store
from rushdeck.features.analysis.cpu_jobs import analyse_seat
from rushdeck.features.deals.model import Deal
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.cpu_worker.parent import CpuWorker, CpuWorkerUnavailable
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Analysis, Divergence, ErrorCode, Event, Refusal

POSITIONS_PER_SEAT = 120_000
POSITIONS_PER_RACE = 1_200_000
CLAIM_MS = 30_000
"""The length of a claim, after which another process may take over a dead one's analysis."""


class Analyses:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        limits: Limits,
        scheduler: Scheduler,
        cpu_worker: CpuWorker,
    ) -> None:
        self._db, self._clock, self._limits = db, clock, limits
        self._scheduler, self._cpu_worker = scheduler, cpu_worker
        self._queued: set[str] = set()
        self._lock = asyncio.Lock()

    async def of(self, race_id: str) -> Analysis:
        """The stored result, or else `pending`. Queues the analysis if nobody is running it."""
        result, claimed = await self._db.read(store.read_analysis, race_id, self._clock.now())
        if result is None and not claimed and race_id not in self._queued:
            if len(self._queued) >= self._limits.max_queued_analyses:
                message = "Too many races are waiting to be analysed. Try again shortly."
                raise Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=5)
            self._queued.add(race_id)
            self._scheduler.spawn(self._analyse_queued(race_id))
        return result or Analysis("pending", [], None)

    async def _analyse_queued(self, race_id: str) -> None:
        try:
            async with self._lock:
                with contextlib.suppress(Unavailable, CpuWorkerUnavailable):
                    await self._analyse(race_id)
        finally:
            self._queued.remove(race_id)

    async def _analyse(self, race_id: str) -> None:
        db, now = self._db, self._clock.now
        if self._scheduler.is_draining or not await db.write(
            store.claim_analysis, race_id, now(), now() + CLAIM_MS
        ):
            return
        race, logs = await db.read(store.read_played, race_id)
        deal = Deal(race.seed, race.solution)
        budget = min(POSITIONS_PER_SEAT, POSITIONS_PER_RACE // len(logs))
        seats = []
        for seat, events in logs.items():
            await db.write(store.extend_claim, race_id, now() + CLAIM_MS)
            arguments = (race.variant, deal, seat, events, budget)
            seats.append(await self._cpu_worker.call_when_free(analyse_seat, *arguments))
        await db.write(store.save_analysis, race_id, Analysis("done", seats, _divergence(logs)))


def _divergence(logs: Mapping[int, list[Event]]) -> Divergence | None:
    for n, events in enumerate(zip_longest(*logs.values()), 1):
        moves = [event.move if event else None for event in events]
        if len(set(moves)) > 1:
            return Divergence(n, moves)
    return None
