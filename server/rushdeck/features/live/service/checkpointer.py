"""Saving checkpoints of the games played through this process, off the move path."""

from rushdeck.features.live.service.seat_cache import SeatCache
from rushdeck.features.live.store import checkpoints
from rushdeck.infra.common.batches import batches_of
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.scheduler import Scheduler

SAVE_EVERY_S = 5
DELETE_EVERY_S = 60
ROWS_PER_WRITE = 25
"""About a millisecond of work, for which moves wait."""


class Checkpointer:
    def __init__(self, db: Database, scheduler: Scheduler, seats: SeatCache) -> None:
        self._db, self._seats = db, seats
        scheduler.every(SAVE_EVERY_S, self._save)
        scheduler.every(DELETE_EVERY_S, self._delete_unneeded)

    async def _save(self) -> None:
        """A checkpoint that fails to be saved is not tried again, since the next will do."""
        due = [(seat.id, game) for seat in self._seats if (game := seat.take_checkpoint())]
        for some in batches_of(due, ROWS_PER_WRITE):
            await self._db.give_way()
            await self._db.write(checkpoints.save_checkpoints, dict(some))

    async def _delete_unneeded(self) -> None:
        seat_ids = await self._db.read(checkpoints.ended_with_checkpoints)
        for some in batches_of(seat_ids, ROWS_PER_WRITE):
            await self._db.give_way()
            await self._db.write(checkpoints.delete_checkpoints, some)
