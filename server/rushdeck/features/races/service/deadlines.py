"""The sweeps: one starts races, and the other applies deadlines to games, lobbies and absentees.

Timers have no owner: every process sweeps for what is due, and the race's lock lets the first win.
"""

import logging

from rushdeck.features.races.model import lifecycle
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.service.heartbeat import Heartbeat
from rushdeck.features.races.store.due import due_to_expire, due_to_start, postpone
from rushdeck.features.races.store.read import RaceEdited
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.common.times import ClockReading
from rushdeck.infra.db.database import Database, Locked, Unavailable
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Job, Scheduler

log = logging.getLogger(__name__)

POLL_S = 1
RACES_PER_SWEEP = 200
RETRY_AFTER_FAULT_MS = 30_000


class Deadlines:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        scheduler: Scheduler,
        editor: RaceEditor,
        heartbeat: Heartbeat,
    ) -> None:
        self._db, self._clock, self._editor, self._heartbeat = db, clock, editor, heartbeat
        # Two jobs, so that no start waits for a backlog of old races.
        self.starts = scheduler.every(POLL_S, self._start_due_races)
        self.sweep = scheduler.every(POLL_S, self._expire_due_races)
        db.notices(RaceEdited).subscribe(self._sweep_when_due)

    def _sweep_when_due(self, edited: RaceEdited) -> None:
        if edited.due_at is not None:
            (self.starts if edited.is_counting_down else self.sweep).run_by(edited.due_at)

    async def _start_due_races(self) -> None:
        began = self._clock.read()
        soon = began.now + 2000 * POLL_S
        races = await self._db.read_one_statement(due_to_start, soon, RACES_PER_SWEEP)
        await self._catch_up(self.starts, races, began, drop_absent=False)

    async def _expire_due_races(self) -> None:
        began = self._clock.read()
        races = await self._db.read_one_statement(due_to_expire, RACES_PER_SWEEP)
        if races and races[0][1] <= began.now:
            await self._heartbeat.beat_now()  # First, or present players would count as absent.
        await self._catch_up(self.sweep, races, began, drop_absent=True)

    async def _catch_up(
        self, job: Job, races: list[tuple[str, int]], began: ClockReading, *, drop_absent: bool
    ) -> None:
        """`races` are ids with their due times, earliest first."""

        def change(race: Race, now: int) -> None:
            if drop_absent:  # As of the heartbeat, which has stored who was present until then.
                lifecycle.drop_absent(race, began.steady - race.clock_shift_ms)

        due, done = [race_id for race_id, due_at in races if due_at <= began.now], 0
        for race_id in due:
            if job is self.sweep:  # Starts are as urgent as moves.
                await self._db.give_way()
            try:
                await self._db.try_write(self._editor.edit, race_id, self._clock.now, change)
            except Locked:
                continue  # The next sweep tries again.
            except Unavailable:
                raise
            except Exception:  # One broken race must not stop the sweep, or stay at its head.
                log.exception("A race could not be brought up to date.", extra={"race": race_id})
                await self._db.try_write(
                    postpone, race_id, self._clock.now() + RETRY_AFTER_FAULT_MS
                )
            done += 1
        if len(races) > len(due):
            job.run_by(races[len(due)][1])
        elif len(due) == RACES_PER_SWEEP and done:
            job.run_by(began.now)
