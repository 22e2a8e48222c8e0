"""Bots and ghosts that the server plays, each from a plan of moves and their times.

They have no owner. Every process plays whatever is due, all hold the same plan, and the log
takes each move once. A move carries its planned time, however late or early it is made.
"""

import asyncio
import logging

from rushdeck.features.live.service.move_writer import MoveWriter
from rushdeck.features.live.service.seat_cache import SeatCache
from rushdeck.features.opponents.service.move_plans import MovePlans
from rushdeck.features.opponents.store import Opponent, due_opponents, reschedule
from rushdeck.features.races.model import lifecycle
from rushdeck.features.races.model.game import RESIGN, TIMEOUT
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.service.races import Races
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.cpu_worker.parent import CpuWorker
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Ack, ErrorCode, Event, Refusal

log = logging.getLogger(__name__)

POLL_S = 0.5
MIN_TICK_MS = 100
"""The least time between ticks, so that many opponents share a few transactions."""
SEATS_PER_TICK = 500
MOVES_PER_TICK = 50
"""They are judged in one go, so more would hold up people's moves. Every due seat gets one."""
CATCH_UP_PAUSE_S = 0.03
"""Between the ticks of opponents that are behind, while players are moving."""
SLOW_S = 0.5
"""A tick leaves behind a seat that takes longer, such as one whose race is locked."""
RETRY_AFTER_FAULT_MS = 30_000
NO_ROOM_MS = 2000


class Opponents:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        scheduler: Scheduler,
        cpu_worker: CpuWorker,
        races: Races,
        seats: SeatCache,
        writer: MoveWriter,
    ) -> None:
        self._db, self._clock, self._scheduler = db, clock, scheduler
        self._races, self._seats, self._writer = races, seats, writer
        self._job = scheduler.every(POLL_S, self._tick)
        self._plans = MovePlans(db, clock, scheduler, cpu_worker, on_ready=lambda: self._tick_by(0))
        self._playing: set[int] = set()
        races.bots_paid_for.subscribe(self._plans.note_payer)

    async def _tick(self) -> None:
        now, busy = self._clock.now(), [*self._playing, *self._plans.planning]
        if self._scheduler.is_draining:
            return
        due, next_at = await self._db.read_quick(due_opponents, now, SEATS_PER_TICK, busy)
        if next_at is not None:
            self._tick_by(next_at)
        if len(due) == SEATS_PER_TICK:
            self._tick_by(now)
        planned = [(one, plan) for one in due if (plan := await self._plans.get(one)) is not None]
        if no_room := [one for one in due if not self._plans.is_made_or_under_way(one.seat_id)]:
            # Left due, they would fill every tick and keep other addresses' bots out of it.
            await self._db.write(reschedule, {one.seat_id: now + NO_ROOM_MS for one in no_room})
        if not planned:
            return
        most = max(1, MOVES_PER_TICK // len(planned))
        next_times: dict[int, int] = {}
        self._playing.update(one.seat_id for one, _ in planned)
        plays = [self._scheduler.spawn(self._try(*each, most, next_times)) for each in planned]
        await asyncio.wait(plays, timeout=SLOW_S)
        reading = self._clock.read()
        if acts_at := {seat_id: at - reading.shift_ms for seat_id, at in next_times.items()}:
            await self._db.write(reschedule, acts_at)
            if (first_at := min(acts_at.values())) <= now:
                if self._writer.is_active:
                    await asyncio.sleep(CATCH_UP_PAUSE_S)
                self._job.run_by(now)
            self._tick_by(first_at)

    async def _try(
        self, opponent: Opponent, plan: list[Event], most: int, next_times: dict[int, int]
    ) -> None:
        """Play, and note in `next_times` when the seat is next due, in steady time."""
        next_at = None
        try:
            next_at = await self._play(opponent, plan, most)
        except Refusal:
            pass  # It stays due.
        except Exception:  # One broken race must not stop the others' bots.
            log.exception("A bot or ghost could not play.", extra={"race": opponent.race_id})
            next_at = self._clock.steady() + RETRY_AFTER_FAULT_MS
        finally:
            self._playing.remove(opponent.seat_id)
        if next_at is not None:
            next_times[opponent.seat_id] = next_at

    async def _play(self, opponent: Opponent, plan: list[Event], most: int) -> int | None:
        """Make the moves that are due. Returns when the next is, or None to leave that as it is."""
        now = self._clock.steady()
        # Nobody should have to wait for the result while only bots and ghosts are playing.
        until = now if opponent.has_audience else opponent.ends_at - 1
        seat_id, n, elapsed_ms = opponent.seat_id, opponent.n, until - opponent.starts_at
        moves = [e for e in plan[n : n + most] if e.at_ms <= elapsed_ms and e.move != RESIGN]
        for answer in await asyncio.gather(
            *(self._seats.play(seat_id, event.n, event.move, event.at_ms) for event in moves)
        ):
            if not isinstance(answer, Ack):
                if answer.code in (ErrorCode.ILLEGAL_MOVE, ErrorCode.GAME_OVER):
                    self._plans.forget(seat_id)
                return now + RETRY_AFTER_FAULT_MS if answer.code == ErrorCode.INTERNAL else None
            n = answer.n
        if n < len(plan):
            next_at = opponent.starts_at + plan[n].at_ms
            if plan[n].move == RESIGN and next_at <= min(until, opponent.ends_at - 1):
                await self._end(opponent, RESIGN, plan[n].at_ms)
            elif opponent.has_audience:
                return next_at
            elif next_at >= opponent.ends_at:
                await self._end(opponent, TIMEOUT, opponent.ends_at - opponent.starts_at)
            else:
                return now - 1000  # Long due, but behind those who have waited longer.
        self._plans.forget(seat_id)
        return None

    async def _end(self, opponent: Opponent, ending: str, at_ms: int) -> None:
        def end(race: Race, now: int) -> None:
            if (seat := race.seat(opponent.number)) and race.starts_at is not None:
                lifecycle.end_seat(race, seat, ending, race.starts_at + at_ms)

        await self._races.edit(opponent.race_id, end)

    def _tick_by(self, moment: int) -> None:
        self._job.run_by(max(moment, self._clock.now() + MIN_TICK_MS))
