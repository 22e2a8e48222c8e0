"""Group commit: whatever moves are queued go into the log in one transaction.

That transaction waits for no lock and runs no other feature's code. Moves that end a game, or whose
seat is locked, go in a transaction of their own race's, where they can hold up no other.
"""

import asyncio
import logging
import math
import time
from collections.abc import Coroutine
from typing import Protocol, TypeAlias

from rushdeck.features.live.service.batch_pause import BatchPause
from rushdeck.features.live.service.race_topic import RaceTopic, SeatEvents
from rushdeck.features.live.service.wire import server_fault
from rushdeck.features.live.store.moves import SeatMoves, append_moves, append_to_race
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime import metrics
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Refusal

log = logging.getLogger(__name__)

ACTIVE_FOR_S = 1


class Source(Protocol):
    """A seat with moves to store. Each `take_moves` is followed by one of the other three."""

    def take_moves(self) -> SeatMoves: ...

    def on_stored(self) -> None: ...

    def on_refused(self) -> None:
        """The seat's row had changed, so none of the moves was stored."""

    def on_failed(self, refusal: Refusal) -> None:
        """The commit failed, or may have."""


_Batch: TypeAlias = list[tuple[Source, SeatMoves]]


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
        self._waiting: dict[Source, int] = {}
        """How many moves each source has for the next batch."""
        self._waiting_since = 0.0
        self._parked: dict[Source, int] = {}
        """The same, for sources whose earlier moves are still being written with their race's."""
        self._by_race: dict[str, _Batch] = {}
        """For each race that is being written, what its next transaction will hold."""
        self._players: set[Source] = set()
        """The sources that a player has moved since the last batch began. Bots move together."""
        self._pause = BatchPause(db.commit_spacing_s)
        self._player_moved_at = -math.inf
        self._next_commit_at = 0.0
        self._is_writing = False
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def is_full(self) -> bool:
        return self.queued_moves >= self._limits.max_queued_moves

    @property
    def is_active(self) -> bool:
        """Whether a player has just moved."""
        return asyncio.get_running_loop().time() < self._player_moved_at + ACTIVE_FOR_S

    def enqueue(self, source: Source, *, by_player: bool) -> None:
        """Note that `source` has one more move."""
        self.queued_moves += 1
        if by_player:
            self._players.add(source)
            self._player_moved_at = asyncio.get_running_loop().time()
        if source in self._parked:
            self._parked[source] += 1
        else:
            self._add_to_next_batch(source, 1)

    def withdraw(self, source: Source) -> None:
        self.queued_moves -= self._waiting.pop(source, 0)

    async def drained(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    def _add_to_next_batch(self, source: Source, count: int) -> None:
        if not self._waiting:
            self._waiting_since = time.perf_counter()
        self._waiting[source] = self._waiting.get(source, 0) + count
        if not self._is_writing:
            self._is_writing = True
            self._spawn(self._write_until_idle())

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        task = self._scheduler.spawn(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _write_until_idle(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            while self._waiting:
                if (pause_s := self._next_commit_at - loop.time()) > 0:
                    await asyncio.sleep(pause_s)
                pause_s = self._pause.after(len(self._players), loop.time())
                self._players.clear()
                self._next_commit_at = loop.time() + pause_s
                await self._write_batch()
        finally:
            self._is_writing = False

    async def _write_batch(self) -> None:
        waiting, self._waiting, since = self._waiting, {}, self._waiting_since
        self.queued_moves -= sum(waiting.values())
        batch: _Batch = []
        for source in waiting:
            moves = source.take_moves()
            if moves.ends_game:
                self._write_with_its_race(source, moves)
            else:
                batch.append((source, moves))
        if not batch:
            return
        began, stored = time.perf_counter(), set[int]()
        try:
            stored = await self._db.write_one_statement(append_moves, [m for _, m in batch])
        except Unavailable as refusal:
            return self._fail(batch, refusal)
        except Exception:
            log.exception("A batch of moves could not be stored. Each race is tried alone.")
        self._acknowledge(batch, stored, began)
        metrics.ack_seconds.observe(time.perf_counter() - since)
        for source, moves in batch:
            if moves.seat_id not in stored:
                self._write_with_its_race(source, moves)

    def _write_with_its_race(self, source: Source, moves: SeatMoves) -> None:
        self._parked[source] = self._waiting.pop(source, 0)
        if moves.race_id not in self._by_race:
            self._spawn(self._write_race(moves.race_id))
        self._by_race.setdefault(moves.race_id, []).append((source, moves))

    async def _write_race(self, race_id: str) -> None:
        try:
            while batch := self._by_race[race_id]:
                self._by_race[race_id] = []
                began = time.perf_counter()
                outcome = await self._commit_race(race_id, batch)
                for source, _ in batch:
                    if count := self._parked.pop(source):
                        self._add_to_next_batch(source, count)
                if isinstance(outcome, Refusal):
                    self._fail(batch, outcome)
                    continue
                self._acknowledge(batch, outcome, began)
                for source, moves in batch:
                    if moves.seat_id not in outcome:
                        source.on_refused()
        finally:
            del self._by_race[race_id]

    async def _commit_race(self, race_id: str, batch: _Batch) -> set[int] | Refusal:
        moves = [moves for _, moves in batch]
        try:
            return await self._db.write_first(append_to_race, self._editor, moves, self._clock.now)
        except Unavailable as refusal:
            return refusal
        except Exception:
            log.exception("A race's moves could not be stored.", extra={"race": race_id})
            return server_fault()

    def _acknowledge(self, batch: _Batch, stored: set[int], began: float) -> None:
        metrics.commit_seconds.observe(time.perf_counter() - began)
        count = 0
        for source, moves in batch:
            if moves.seat_id in stored:
                count += len(moves.events)
                source.on_stored()
                self._topic.publish(moves.race_id, SeatEvents(moves.events, moves.time_ms))
        metrics.batch_moves.observe(count)
        metrics.moves.inc(count)

    def _fail(self, batch: _Batch, refusal: Refusal) -> None:
        for source, moves in batch:
            source.on_failed(refusal)
            self._topic.publish(moves.race_id)
