"""Bots and ghosts that the server plays, each from a plan of moves and their times.

They have no owner. Every process plays whatever is due, all hold the same plan, and the log
takes each move once. A move carries its planned time, however late or early it is made.
"""

import asyncio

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
from rushdeck.protocol import Ack, ErrorCode, Event

POLL_S = 0.5
MIN_TICK_MS = 100
"""The least time between ticks, so that many opponents share a few transactions."""
SEATS_PER_TICK = 500
MOVES_PER_TICK = 1000
"""Catching up after downtime must not crowd out people's moves."""


class Opponents:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        scheduler: Scheduler,
        cpu_worker: CpuWorker,
        races: Races,
        seats: SeatCache,
    ) -> None:
        self._db, self._clock, self._scheduler = db, clock, scheduler
        self._races, self._seats = races, seats
        self._job = scheduler.every(POLL_S, self._tick)
        self._plans = MovePlans(db, clock, scheduler, cpu_worker, on_ready=lambda: self._tick_by(0))

    async def _tick(self) -> None:
        now = self._clock.now()
        if self._scheduler.is_draining:
            return
        due, next_at = await self._db.read_quick(due_opponents, now, SEATS_PER_TICK)
        if next_at is not None:
            self._tick_by(next_at)
        planned = [(one, s) for one in due if (s := await self._plans.get(one)) is not None]
        if not planned:
            return
        most = MOVES_PER_TICK // len(planned)
        times = await asyncio.gather(*(self._play(*each, now, most) for each in planned))
        acts_at = {one.seat_id: at for (one, _), at in zip(planned, times, strict=True) if at}
        if acts_at:
            await self._db.write(reschedule, acts_at)
            self._tick_by(now if len(due) == SEATS_PER_TICK else min(acts_at.values()))

    async def _play(self, opponent: Opponent, plan: list[Event], now: int, most: int) -> int | None:
        """Make the moves that are due. Returns when the next is, or None to leave that as it is."""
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
                return None
            n = answer.n
        if n < len(plan):
            next_at = opponent.starts_at + plan[n].at_ms
            if plan[n].move == RESIGN and next_at <= min(until, opponent.ends_at - 1):
                await self._end(opponent, RESIGN, next_at)
            elif opponent.has_audience:
                return next_at
            elif next_at >= opponent.ends_at:
                await self._end(opponent, TIMEOUT, opponent.ends_at)
            else:
                return now
        self._plans.forget(seat_id)
        return None

    async def _end(self, opponent: Opponent, ending: str, moment: int) -> None:
        def end(race: Race, now: int) -> None:
            if seat := race.seat(opponent.number):
                lifecycle.end_seat(race, seat, ending, moment)

        await self._races.edit(opponent.race_id, end)

    def _tick_by(self, moment: int) -> None:
        self._job.run_by(max(moment, self._clock.now() + MIN_TICK_MS))
