"""Admission control: each address's rates, shedding load, and letting moves go first."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Protocol

from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget, CostlyWork, too_busy
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.fair_queue import FairQueue
from rushdeck.infra.runtime.limits import UNLIMITED, Limits
from rushdeck.infra.runtime.outboxes import Outboxes
from rushdeck.infra.runtime.pacer import Pacer
from rushdeck.infra.runtime.rate_limits import ForgetfulRateLimiter, RateLimiter
from rushdeck.infra.runtime.scheduler import Scheduler

MAX_WAITING = 10_000
"""In each queue of requests, beyond those in progress."""
READ_S = 0.001
WRITE_S = 0.003
UNIT_S = 0.0015
"""About what a plain read and a plain write take, and each further unit of cost."""
EDIT_FACTOR = 3
"""What a write answers with has also been edited, and is read again for its watchers."""
MAX_PACED_COST = 6
"""Of a request's cost. Any more is done in pieces by `CostlyWork`, which times them."""


class AdmissionQueue:
    """Lets `width` pieces of work through for each iteration of the event loop.

    An ack takes several iterations, and would otherwise wait in each for every request ready.
    """

    def __init__(self, width: int = 1) -> None:
        self.waiting = 0
        self._slots = asyncio.Semaphore(width)

    async def wait(self) -> None:
        self.waiting += 1
        try:
            async with self._slots:
                await asyncio.sleep(0)
        finally:
            self.waiting -= 1


class Moves(Protocol):
    queued_moves: int

    @property
    def is_active(self) -> bool: ...


class Admission:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        limits: Limits,
        scheduler: Scheduler,
        moves: Callable[[], Moves],
    ) -> None:
        self._db, self._limits, self._moves = db, limits, moves
        self._scheduler = scheduler
        rate = limits.requests_per_s, limits.request_burst
        self.requests = RateLimiter(clock, "requests from this address", *rate)
        self.costs = RateLimiter(clock, "costly requests from this address", *rate)
        """Apart from `requests`, so that a debt from a long replay stops no running game."""
        self._players = ForgetfulRateLimiter(clock, "costly requests from this player", *rate)
        self.exports = RateLimiter.hourly(
            clock, "downloads from this address", limits.exports_per_hour
        )
        self.outboxes = Outboxes(limits)
        self.queue = AdmissionQueue()
        """For everything but moves."""
        self._pacer = Pacer(
            limits.max_percent_per_address,
            self._fair_queue(UNLIMITED, 1),
            lambda: moves().is_active,
        )
        self.costly = CostlyWork(scheduler, self._pacer, limits.queue_timeout_s)
        self.downloads = self._fair_queue(limits.max_downloads, limits.max_downloads_per_address)
        self._in_progress = self._fair_queue(UNLIMITED, limits.max_requests_per_address)

    @property
    def is_closed(self) -> bool:
        return self._scheduler.is_draining

    def budget(
        self,
        address: str,
        player_id: str | None,
        is_gone: Callable[[], Awaitable[bool]],
        *,
        in_play: bool = False,
    ) -> Budget:
        accounts = [(self.requests if in_play else self.costs, address)]
        if player_id:
            accounts.append((self._players, f"{player_id} in play" if in_play else player_id))
        client = _client(address, in_play)
        on_charge = partial(self._add_cost, client)
        return Budget(address, client, accounts, self.costly, is_gone, on_charge)

    def in_progress(
        self, address: str, *, in_play: bool, is_move: bool = False
    ) -> AbstractAsyncContextManager[None]:
        """Hold one of the address's places. So no one address can make an overload.

        Moves have places of their own, since other requests hold theirs while they are paced.
        """
        return self._in_progress.slot(f"{address} moves" if is_move else _client(address, in_play))

    async def pace(self, address: str, *, in_play: bool, writes: bool) -> None:
        """Wait until the address may begin a request. Moves do not ask."""
        work_s = WRITE_S if writes else READ_S
        await self._pacer.pace_request(_client(address, in_play), work_s, writes=writes)

    def charge_for_answer(self, address: str, size: int, *, in_play: bool, writes: bool) -> None:
        cost = prices.sending(size)
        self.requests.charge(address, cost)
        self._add_cost(_client(address, in_play), cost * EDIT_FACTOR if writes else cost)
        if writes:  # Or two large edits, one from each share, could come back to back.
            self._add_cost(_client(address, not in_play), cost)

    def admit_new_work(self) -> None:
        """Refuse under overload. Running games do not ask."""
        limits = self._limits
        if (
            self.is_closed
            or self._db.backlog + self.queue.waiting > limits.max_backlog
            or self._moves().queued_moves > limits.max_queued_moves // 2
        ):
            raise too_busy()

    def _add_cost(self, client: str, cost: int) -> None:
        self._pacer.add(client, min(cost, MAX_PACED_COST) * UNIT_S)

    def _fair_queue(self, slots: int, slots_per_client: int) -> FairQueue:
        return FairQueue(
            slots=slots,
            slots_per_client=slots_per_client,
            max_waiting=MAX_WAITING,
            timeout_s=self._limits.queue_timeout_s,
            refusal=too_busy,
        )


def _client(address: str, in_play: bool) -> str:
    """Running games do not wait behind the address's other requests."""
    return f"{address} in play" if in_play else address
