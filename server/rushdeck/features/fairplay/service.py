"""Examining ranked results in the background, and forgetting what is no longer needed."""

import contextlib

from rushdeck.features.fairplay import cpu_jobs
from rushdeck.features.fairplay.model.findings import Examination
from rushdeck.features.fairplay.model.links import KEEP_MS, OtherAttempt
from rushdeck.features.fairplay.store import queue, retention
from rushdeck.features.fairplay.store.queue import QueuedResult
from rushdeck.features.fairplay.store.related import related_games
from rushdeck.features.races.service.log_reader import read_in_steps
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.cpu_worker.parent import CpuWorker, CpuWorkerUnavailable
from rushdeck.infra.runtime.scheduler import Scheduler

POLL_S = 2
RESULTS_PER_RUN = 10
REST_MS = 500
"""Between runs, so that a large round's results are spread over minutes."""
EXPIRY_POLL_S = 600
MAX_EVENTS_COMPARED = 1200


class Examiner:
    """Results are taken strictly in order, so the later of a copy and its source finds the other.

    Nothing is claimed, so a process that dies holds nothing up. Two may work on one result: only
    the first stores it, and the other then leaves the queue alone until its next poll.
    """

    def __init__(
        self, db: Database, clock: Clock, scheduler: Scheduler, cpu_worker: CpuWorker
    ) -> None:
        self._db, self._clock = db, clock
        self._scheduler, self._cpu_worker = scheduler, cpu_worker
        self._examining = scheduler.every(POLL_S, self._examine_some)
        self._expiring = scheduler.every(EXPIRY_POLL_S, self._forget_some)

    async def examine_next(self) -> bool:
        """Return whether this process stored a result's evidence."""
        result = await self._db.read_one_statement(queue.next_queued)
        if result is None:
            return False
        examination = await self._examine(result)
        await self._db.give_way()
        return await self._db.write(queue.save_findings, result, examination)

    async def _examine(self, result: QueuedResult) -> Examination:
        if result.is_exempt and not result.shares_deal:
            return Examination([], [], {})
        call = self._cpu_worker.call_when_free
        log = (await read_in_steps(self._db, {result.seat_id: result.n}))[result.seat_id]
        game = cpu_jobs.PlayedGame(
            result.variant, result.seed, result.solution, log, result.time_ms
        )
        hashes = await call(cpu_jobs.fingerprint, game) if result.shares_deal else []
        others = await self._other_attempts(result, hashes) if result.shares_deal else []
        findings = [] if result.is_exempt else await call(cpu_jobs.examine, game, others)
        copies = {}
        if any(other.overlaps for other in others):
            copies = await call(cpu_jobs.find_copies, game, result.seat_id, others)
        return Examination(findings, hashes, copies)

    async def _other_attempts(self, result: QueuedResult, hashes: list[int]) -> list[OtherAttempt]:
        games = await self._db.read(related_games, result, hashes)
        lengths = {game.seat_id: min(game.n, MAX_EVENTS_COMPARED) for game in games}
        logs = await read_in_steps(self._db, lengths)
        return [
            OtherAttempt(
                game.seat_id,
                lead_ms=result.starts_at - game.starts_at,
                log=logs[game.seat_id],
                same_browser=game.same_browser,
                same_network=game.same_network,
            )
            for game in games
        ]

    async def _examine_some(self) -> None:
        with contextlib.suppress(CpuWorkerUnavailable):  # The result stays queued.
            for _ in range(RESULTS_PER_RUN):
                if self._scheduler.is_draining or not await self.examine_next():
                    return
            self._examining.run_by(self._clock.now() + REST_MS)

    async def _forget_some(self) -> None:
        before = self._clock.now() - KEEP_MS
        if await self._db.read_quick(retention.has_expired, before):
            await self._db.give_way()
            await self._db.write(retention.delete_some_expired, before)
            self._expiring.run_by(self._clock.now() + REST_MS)
