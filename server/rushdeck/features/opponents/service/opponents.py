"""Bots and ghosts that the server plays, each from a script of moves and their times.

They have no owner. Every process plays whatever is due, all hold the same script, and the log
takes each move once. A move carries its scripted time, however late or early it is made.
"""

import asyncio

from rushdeck.features.live.service.seat_cache import Seats
from rushdeck.features.opponents.service.move_plans import Scripts
from rushdeck.features.opponents.store import Opponent, due_opponents, put_off
from rushdeck.features.races.model import lifecycle
from rushdeck.features.races.model.game import RESIGN, TIMEOUT
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.service.races import Races
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.cpu_worker.parent import Worker
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Ack, ErrorCode, Event

LOOK_EVERY_S = 0.5
GATHER_MS = 100
"""The least time between turns, so that many opponents share a few transactions."""
SEATS_A_TURN = 500
MOVES_A_TURN = 1000
"""Catching up after downtime must not crowd out people's moves."""


class Opponents:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        scheduler: Scheduler,
        worker: Worker,
        races: Races,
        seats: Seats,
    ) -> None:
        self._db, self._clock, self._scheduler = db, clock, scheduler
        self._races, self._seats = races, seats
        self._job = scheduler.every(LOOK_EVERY_S, self._take_turn)
        self._scripts = Scripts(
            db, clock, scheduler, worker, on_ready=lambda: self._come_back_by(0)
        )

    async def _take_turn(self) -> None:
        now = self._clock.now()
        if self._scheduler.is_draining:
            return
        due, next_at = await self._db.glance(due_opponents, now, SEATS_A_TURN)
        if next_at is not None:
            self._come_back_by(next_at)
        scripted = [(one, s) for one in due if (s := await self._scripts.get(one)) is not None]
        if not scripted:
            return
        most = MOVES_A_TURN // len(scripted)
        times = await asyncio.gather(*(self._play(*each, now, most) for each in scripted))
        acts_at = {one.seat_id: at for (one, _), at in zip(scripted, times, strict=True) if at}
        if acts_at:
            await self._db.write(put_off, acts_at)
            self._come_back_by(now if len(due) == SEATS_A_TURN else min(acts_at.values()))

    async def _play(
        self, opponent: Opponent, script: list[Event], now: int, most: int
    ) -> int | None:
        """Make the moves that are due. Returns when the next is, or None to leave that as it is."""
        # Nobody should have to wait for the result while only scripts are left to run.
        until = now if opponent.has_audience else opponent.ends_at - 1
        seat_id, n, elapsed_ms = opponent.seat_id, opponent.n, until - opponent.starts_at
        moves = [e for e in script[n : n + most] if e.at_ms <= elapsed_ms and e.move != RESIGN]
        for answer in await asyncio.gather(
            *(self._seats.play(seat_id, event.n, event.move, event.at_ms) for event in moves)
        ):
            if not isinstance(answer, Ack):
                if answer.code in (ErrorCode.ILLEGAL_MOVE, ErrorCode.GAME_OVER):
                    self._scripts.forget(seat_id)
                return None
            n = answer.n
        if n < len(script):
            next_at = opponent.starts_at + script[n].at_ms
            if script[n].move == RESIGN and next_at <= min(until, opponent.ends_at - 1):
                await self._end(opponent, RESIGN, next_at)
            elif opponent.has_audience:
                return next_at
            elif next_at >= opponent.ends_at:
                await self._end(opponent, TIMEOUT, opponent.ends_at)
            else:
                return now
        self._scripts.forget(seat_id)
        return None

    async def _end(self, opponent: Opponent, ending: str, moment: int) -> None:
        def end(race: Race, now: int) -> None:
            if seat := race.seat(opponent.number):
                lifecycle.end_seat(race, seat, ending, moment)

        await self._races.edit(opponent.race_id, end)

    def _come_back_by(self, moment: int) -> None:
        self._job.run_by(max(moment, self._clock.now() + GATHER_MS))
