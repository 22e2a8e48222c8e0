"""Starts, deadlines, idle lobbies, absent players and outages.

Timers have no owner: every process sweeps for what is due, and the race's lock lets the first win.
"""

import logging

from rushdeck.features.players.service.presence import Presence
from rushdeck.features.races.model import lifecycle
from rushdeck.features.races.store import heartbeat
from rushdeck.features.races.store.read import RaceEdited, soonest_due
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler

log = logging.getLogger(__name__)

BEAT_EVERY_S = 2
SET_CLOCK_EVERY_S = 60
RACES_PER_SWEEP = 200
PLAYERS_PER_STATEMENT = 1000


class Deadlines:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        scheduler: Scheduler,
        editor: RaceEditor,
        presence: Presence,
    ) -> None:
        self._db, self._clock, self._editor = db, clock, editor
        self._presence = presence
        self.sweep = scheduler.every(1, self._sweep_due_races)
        # A separate job, or a long sweep would look like an outage.
        self._heartbeat = scheduler.every(BEAT_EVERY_S, self._write_heartbeat)
        scheduler.every(SET_CLOCK_EVERY_S, self.set_clock)
        db.notices(RaceEdited).subscribe(self._sweep_when_due)

    async def set_clock(self) -> None:
        self._clock.offset_ms = await self._db.clock_offset_ms()

    def _sweep_when_due(self, edited: RaceEdited) -> None:
        if edited.due_at is not None:
            self.sweep.run_by(edited.due_at)

    async def _sweep_due_races(self) -> None:
        now = self._clock.now()
        races = await self._db.read_quick(soonest_due, RACES_PER_SWEEP)
        due = [race_id for race_id, due_at in races if due_at <= now]
        if due:
            async with self._heartbeat.lock:
                await self._write_heartbeat()  # First, or present players would count as absent.
        failed = False
        for race_id in due:
            try:
                await self._db.write_first(
                    self._editor.edit,
                    race_id,
                    self._clock.now,
                    lambda r, _: lifecycle.drop_absent(r, now),
                )
            except Unavailable:
                raise
            except Exception:  # One broken race must not stop the sweep.
                log.exception("A race could not be brought up to date.", extra={"race": race_id})
                failed = True
        if len(races) > len(due):
            self.sweep.run_by(races[len(due)][1])
        elif len(due) == RACES_PER_SWEEP and not failed:
            self.sweep.run_by(now)

    async def _write_heartbeat(self) -> None:
        db, now = self._db, self._clock.now()
        await db.write_first(heartbeat.beat, now)
        seen = self._presence.collect()
        try:
            for start in range(0, len(seen), PLAYERS_PER_STATEMENT):
                some = seen[start : start + PLAYERS_PER_STATEMENT]
                await db.write_first(heartbeat.mark_seen, some, now)
        except Unavailable:
            self._presence.saw(*seen)
            raise
