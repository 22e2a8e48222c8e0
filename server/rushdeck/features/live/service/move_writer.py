"""Group commit: whatever moves are queued go into the log in one transaction."""

import asyncio
import logging
import time
from typing import Protocol

from rushdeck.features.live.service.race_topic import RaceTopic, SeatEvents
from rushdeck.features.live.store import SeatMoves, append
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime import metrics
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.scheduler import Scheduler

log = logging.getLogger(__name__)

# A commit costs about the same for one move as for thirty, so the more seats are playing, the
# longer the next batch is left to fill. A lone player never waits.
PAUSE_PER_SEAT_S = 0.002
MAX_PAUSE_S = 0.02


class Source(Protocol):
    """A seat with moves to store. Each `take_moves` is followed by one of the other three."""

    def take_moves(self) -> SeatMoves: ...

    def on_stored(self) -> None: ...

    def on_refused(self) -> None:
        """The seat's row had changed, so none of the moves was stored."""

    def on_failed(self) -> None:
        """The commit failed, or may have."""


class MoveWriter:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        limits: Limits,
        scheduler: Scheduler,
        editor: RaceEditor,
        topic: RaceTopic,
    ) -> None:
        self._db, self._clock, self._limits = db, clock, limits
        self._scheduler, self._editor, self._topic = scheduler, editor, topic
        self.queued_moves = 0
        self._waiting: dict[Source, None] = {}
        self._waiting_since = 0.0
        self._next_commit_at = 0.0
        self._writing: asyncio.Task[None] | None = None

    @property
    def is_full(self) -> bool:
        return self.queued_moves >= self._limits.max_queued_moves

    def enqueue(self, source: Source) -> None:
        """Note that `source` has one more move."""
        if not self._waiting:
            self._waiting_since = time.perf_counter()
        self._waiting[source] = None
        self.queued_moves += 1
        if self._writing is None:
            self._writing = self._scheduler.spawn(self._write_until_idle())

    def withdraw(self, source: Source, count: int) -> None:
        self._waiting.pop(source, None)
        self.queued_moves -= count

    async def drained(self) -> None:
        while self._writing:
            await asyncio.wait([self._writing])

    async def _write_until_idle(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            while self._waiting:
                if (pause_s := self._next_commit_at - loop.time()) > 0:
                    await asyncio.sleep(pause_s)
                pause_s = min(MAX_PAUSE_S, PAUSE_PER_SEAT_S * (len(self._waiting) - 1))
                self._next_commit_at = loop.time() + pause_s
                await self._write_batch()
        finally:
            self._writing = None

    async def _write_batch(self) -> None:
        batch = [(source, source.take_moves()) for source in self._waiting]
        count, since, began = self.queued_moves, self._waiting_since, time.perf_counter()
        self._waiting, self.queued_moves = {}, 0
        all_moves = [moves for _, moves in batch]
        try:
            stored = await append(self._db, self._editor, all_moves, self._clock.now())
        except Exception as failure:
            if not isinstance(failure, Unavailable):
                log.exception("A batch of moves could not be stored.")
            for source, moves in batch:
                source.on_failed()
                self._topic.publish(moves.race_id)
            return
        metrics.commit_seconds.observe(time.perf_counter() - began)
        for source, moves in batch:
            if moves.seat_id in stored:
                source.on_stored()
                self._topic.publish(moves.race_id, SeatEvents(moves.events, moves.time_ms))
            else:
                count -= len(moves.events)
                source.on_refused()
        metrics.ack_seconds.observe(time.perf_counter() - since)
        metrics.batch_moves.observe(count)
        metrics.moves.inc(count)
