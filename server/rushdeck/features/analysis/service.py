"""Analysis of finished races: made when first asked for, in the CPU worker, and then stored."""

import contextlib
from functools import partial

from rushdeck.features.analysis import store
from rushdeck.features.analysis.cpu_jobs import analyse_seat
from rushdeck.features.analysis.model import LogComparison
from rushdeck.features.deals.model import Deal
from rushdeck.features.races.model import seal
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.service.log_reader import read_in_steps
from rushdeck.features.races.store.read import load_race
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.cpu_worker.parent import CpuWorker, CpuWorkerUnavailable
from rushdeck.infra.runtime.fair_queue import FairQueue
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Analysis, ErrorCode, Refusal

POSITIONS_PER_SEAT = 120_000
POSITIONS_PER_RACE = 1_200_000
CLAIM_MS = 30_000
"""The length of a claim, after which another process may take over a dead one's analysis."""
MAX_CONCURRENT = 4
"""Each for another address. They share the CPU worker, seat by seat."""
MAX_WAIT_S = 60
"""An analysis that has not begun by then is dropped, until somebody asks for it again."""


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
        self._queued: dict[str, str] = {}
        """The address that asked for each race."""
        self._queue = FairQueue(
            slots=MAX_CONCURRENT,
            slots_per_client=1,
            max_waiting=limits.max_queued_analyses,
            timeout_s=MAX_WAIT_S,
            refusal=CpuWorkerUnavailable,
        )

    async def of(self, budget: Budget, race_id: str) -> Analysis:
        """The stored result, or else `pending`. Queues the analysis if nobody is running it."""
        if known := await self._known(race_id):
            return known
        race = await budget.read(self._db, load_race, race_id)
        seal.require_unsealed(race)
        if known := await self._known(race_id):  # Made for somebody else during the wait.
            return known
        if race_id not in self._queued:
            self._require_room(budget.address)
            searched = min(len(race.seats), POSITIONS_PER_RACE // POSITIONS_PER_SEAT)
            events = sum(seat.n for seat in race.seats)
            budget.charge(searched * prices.ANALYSED_SEAT + prices.reading_events(events))
            self._queued[race_id] = budget.address
            self._scheduler.spawn(self._analyse_queued(race, budget.detached()))
        return store.PENDING

    async def _known(self, race_id: str) -> Analysis | None:
        stored = await self._db.read_quick(store.read_analysis, race_id, self._clock.now())
        return stored or (store.PENDING if race_id in self._queued else None)

    def _require_room(self, address: str) -> None:
        most = self._limits.max_queued_analyses
        if len(self._queued) >= most:
            message = "Too many races are waiting to be analysed. Try again shortly."
            raise Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=5)
        if list(self._queued.values()).count(address) >= max(1, most // 4):
            message = "Too many races from this address are waiting to be analysed."
            raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=5)

    async def _analyse_queued(self, race: Race, budget: Budget) -> None:
        try:
            with contextlib.suppress(Refusal):  # The next poll queues it again.
                async with self._queue.slot(budget.address):
                    await self._analyse(race, budget)
        finally:
            del self._queued[race.id]

    async def _analyse(self, race: Race, budget: Budget) -> None:
        db, now, address = self._db, self._clock.now, budget.address
        if self._scheduler.is_draining or not await db.write(
            store.claim_analysis, race.id, now(), now() + CLAIM_MS
        ):
            return
        deal = Deal(race.seed, race.solution)
        positions = min(POSITIONS_PER_SEAT, POSITIONS_PER_RACE // len(race.seats))
        seats, comparison = [], LogComparison()
        for seat in race.seats:
            await db.write(store.extend_claim, race.id, now() + CLAIM_MS)
            read = partial(read_in_steps, db, {seat.id: seat.n})
            moves = [event.move for event in (await budget.run(("log", seat.id), read))[seat.id]]
            comparison.add(moves)
            arguments = (race.variant, deal, seat.number, moves, positions)
            seats.append(await self._cpu_worker.call(analyse_seat, *arguments, client=address))
        analysis = Analysis("done", seats, comparison.divergence())
        await db.write(store.save_analysis, race.id, analysis)
