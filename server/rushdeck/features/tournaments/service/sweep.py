"""The sweep that opens, closes and scores rounds. Every process runs it, and the lock decides."""

import asyncio
import logging
from random import Random
from weakref import WeakValueDictionary

from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.tournaments.service.scorer import Scorer
from rushdeck.features.tournaments.store.rounds import Next, RoundSteps, due_tournaments, postpone
from rushdeck.features.tournaments.store.write import TournamentEdited
from rushdeck.infra.common.identifiers import new_id
from rushdeck.infra.db.database import Database, Locked, Unavailable
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler

log = logging.getLogger(__name__)

POLL_S = 1
TOURNAMENTS_PER_SWEEP = 100
RETRY_AFTER_FAULT_MS = 30_000


class RoundSweep:
    def __init__(
        self, db: Database, clock: Clock, random: Random, scheduler: Scheduler, editor: RaceEditor
    ) -> None:
        self._db, self._clock, self._scorer = db, clock, Scorer(db, clock)
        self.steps = RoundSteps(editor, clock.now, lambda: new_id(random))
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._job = scheduler.every(POLL_S, self._sweep)
        db.notices(TournamentEdited).subscribe(self._run_when_due)

    async def advance(self, id: str) -> None:
        """Take every step that is due."""
        async with self._locks.setdefault(id, asyncio.Lock()):  # Only to save doing it twice.
            while (following := await self._db.write(self.steps.take_step, id)) is not Next.WAIT:
                if following is Next.SCORE:
                    await self._scorer.score(id)
                await self._db.give_way()

    def _run_when_due(self, edited: TournamentEdited) -> None:
        if edited.due_at is not None:
            self._job.run_by(edited.due_at)

    async def _sweep(self) -> None:
        for id, due_at in await self._db.read_quick(due_tournaments, TOURNAMENTS_PER_SWEEP):
            if due_at > self._clock.now():
                self._job.run_by(due_at)
                return
            try:
                await self.advance(id)
            except Locked:
                continue  # The next sweep tries again.
            except Unavailable:
                raise
            except Exception:  # One broken tournament must not stop the sweep, or stay at its head.
                log.exception("Tournament %s could not be moved on.", id)
                await self._db.write(postpone, id, self._clock.now() + RETRY_AFTER_FAULT_MS)
