"""Following the log of changed races, and keeping it short.

It is in the database, so it needs no broker and misses nothing that was committed.
"""

from rushdeck.features.inbox.model.change_cursor import LOOK_BACK, MAX_MISSING, ChangeCursor
from rushdeck.features.races.store import changes
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler

KEPT_FOR_MS = 600_000
CHANGES_PER_READ = 500
TRIM_EVERY_S = 60


class ChangeLog:
    def __init__(self, db: Database, clock: Clock, scheduler: Scheduler) -> None:
        self._db, self._clock = db, clock
        self._cursor: ChangeCursor | None = None
        self._trimming = scheduler.every(TRIM_EVERY_S, self._trim)

    async def read(self) -> list[str] | None:
        """The ids of races changed since the last call, or None if any race may have."""
        cursor, now = self._cursor, self._clock.steady()
        if cursor and now - cursor.read_at < KEPT_FOR_MS // 2:
            found = await self._db.read_quick(
                changes.read_changes, cursor.after, cursor.missing, CHANGES_PER_READ
            )
            if cursor.advance(found, now):
                return list(found.values())
        self._cursor = None
        last = await self._db.read_quick(changes.last_change)
        missing = await self._db.read_quick(changes.gaps_before, last, LOOK_BACK, MAX_MISSING // 2)
        self._cursor = ChangeCursor(last, now, missing)
        return None

    def stop_following(self) -> None:
        self._cursor = None

    async def _trim(self) -> None:
        before = self._clock.now() - KEPT_FOR_MS
        if ids := await self._db.read_quick(changes.old_changes, before, CHANGES_PER_READ):
            await self._db.write(changes.delete_changes, ids)
            if len(ids) == CHANGES_PER_READ:
                self._trimming.run_by(self._clock.now())
