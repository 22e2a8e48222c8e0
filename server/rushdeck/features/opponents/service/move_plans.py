"""The events that each bot and ghost is going to make. Only a cache: any process can refill it."""

import asyncio
import contextlib
from collections import OrderedDict
from collections.abc import Callable
from operator import countOf

from rushdeck.features.opponents.cpu_jobs import plan_bot_game
from rushdeck.features.opponents.store import Opponent
from rushdeck.features.races.model.game import ENDINGS, RESIGN
from rushdeck.features.races.service.log_reader import read_in_steps
from rushdeck.features.races.store.event_log import log_length, read_events
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.cpu_worker.parent import CpuWorker, CpuWorkerUnavailable
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Event

KEEP_UNUSED_MS = 120_000
MAX_BOTS_PLANNING = 2000
MAX_BOTS_PLANNING_PER_PAYER = 100
MAX_PAYERS_REMEMBERED = 10_000
UNKNOWN_PAYER = "another process"
"""Such bots share one turn at the CPU worker. The process that knows the payer plans them too."""


class MovePlans:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        scheduler: Scheduler,
        cpu_worker: CpuWorker,
        on_ready: Callable[[], None],
    ) -> None:
        self._db, self._clock, self._scheduler = db, clock, scheduler
        self._cpu_worker, self._on_ready = cpu_worker, on_ready
        self._plans: dict[int, list[Event]] = {}
        self._used_at: dict[int, int] = {}
        self.planning: dict[int, str] = {}
        """The payer of each bot that is being planned, by seat id."""
        self._payers: OrderedDict[str, str] = OrderedDict()
        self._reading = asyncio.Lock()
        scheduler.every(30, self._forget_unused)

    async def get(self, opponent: Opponent) -> list[Event] | None:
        """The whole game, from event 1. None while a bot's is being planned, or waits to be."""
        seat_id = opponent.seat_id
        self._used_at[seat_id] = self._clock.steady()
        if self.is_made_or_under_way(seat_id):
            return self._plans.get(seat_id)
        if (original := opponent.ghost_of) is not None:
            length = await self._db.read_quick(log_length, original)
            recorded = (await read_in_steps(self._db, {original: length}))[original]
            self._keep(seat_id, _ghost_plan(recorded))
        elif self._has_room_for(payer := self._payers.get(opponent.race_id, UNKNOWN_PAYER)):
            self.planning[seat_id] = payer
            self._scheduler.spawn(self._plan(opponent, payer))
        return self._plans.get(seat_id)

    def is_made_or_under_way(self, seat_id: int) -> bool:
        return seat_id in self._plans or seat_id in self.planning

    def note_payer(self, race_id: str, address: str) -> None:
        """Each address gets an equal share of the CPU worker, however many bots it has."""
        self._payers[race_id] = address
        if len(self._payers) > MAX_PAYERS_REMEMBERED:
            self._payers.popitem(last=False)

    def forget(self, seat_id: int) -> None:
        self._plans.pop(seat_id, None)
        self._used_at.pop(seat_id, None)

    def _has_room_for(self, payer: str) -> bool:
        return (
            len(self.planning) < MAX_BOTS_PLANNING
            and countOf(self.planning.values(), payer) < MAX_BOTS_PLANNING_PER_PAYER
        )

    def _keep(self, seat_id: int, plan: list[Event]) -> None:
        self._plans[seat_id], self._used_at[seat_id] = plan, self._clock.steady()

    async def _plan(self, bot: Opponent, payer: str) -> None:
        assert bot.strength is not None
        try:
            # After a failure it stays due, and is planned again.
            with contextlib.suppress(Unavailable, CpuWorkerUnavailable):
                async with self._reading:  # A restart must not flood the database with these.
                    played = await self._db.read(read_events, bot.seat_id) if bot.n else []
                game = (bot.variant, bot.seed, bot.strength, played, f"{bot.race_id}:{bot.number}")
                plan = await self._cpu_worker.call(plan_bot_game, *game, client=payer)
                self._keep(bot.seat_id, plan)
                self._on_ready()
        finally:
            del self.planning[bot.seat_id]

    async def _forget_unused(self) -> None:
        before = self._clock.steady() - KEEP_UNUSED_MS
        for seat_id in [seat_id for seat_id, at in self._used_at.items() if at < before]:
            self.forget(seat_id)


def _ghost_plan(recorded: list[Event]) -> list[Event]:
    """A ghost resigns where its record ends, since a timeout belongs to a race's own limit."""
    moves = [event for event in recorded if event.move not in ENDINGS]
    return [*moves, Event(len(moves) + 1, recorded[-1].at_ms if recorded else 0, RESIGN)]
