"""Admission control: each address's rates, shedding load, and letting moves go first."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager

from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.budget import Budget, CostlyWork, too_busy
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.fair_queue import FairQueue
from rushdeck.infra.runtime.limits import UNLIMITED, Limits
from rushdeck.infra.runtime.outboxes import Outboxes
from rushdeck.infra.runtime.rate_limits import RateLimiter
from rushdeck.infra.runtime.scheduler import Scheduler

MAX_WAITING = 10_000
"""In each queue of requests, beyond those in progress."""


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


class Admission:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        limits: Limits,
        scheduler: Scheduler,
        queued_moves: Callable[[], int],
    ) -> None:
        self._db, self._limits, self._queued_moves = db, limits, queued_moves
        self._scheduler = scheduler
        rate = limits.requests_per_s, limits.request_burst
        self.requests = RateLimiter(clock, "requests from this address", *rate)
        self.costs = RateLimiter(clock, "costly requests from this address", *rate)
        """Apart from `requests`, so that a debt from a long replay stops no running game."""
        self._players = RateLimiter(clock, "costly requests from this player", *rate)
        self.exports = RateLimiter.hourly(
            clock, "downloads from this address", limits.exports_per_hour
        )
        self.outboxes = Outboxes(limits)
        self.queue = AdmissionQueue()
        """For everything but moves."""
        self.costly = CostlyWork(scheduler, limits.queue_timeout_s)
        self.downloads = FairQueue(
            slots=limits.max_downloads,
            slots_per_client=limits.max_downloads_per_address,
            max_waiting=MAX_WAITING,
            timeout_s=limits.queue_timeout_s,
            refusal=too_busy,
        )
        self._in_progress = FairQueue(
            slots=UNLIMITED,
            slots_per_client=limits.max_requests_per_address,
            max_waiting=MAX_WAITING,
            timeout_s=limits.queue_timeout_s,
            refusal=too_busy,
        )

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
        return Budget(address, accounts, self.costly, is_gone)

    def in_progress(self, address: str, *, in_play: bool) -> AbstractAsyncContextManager[None]:
        """Hold one of the address's places. So no one address can make an overload.

        Running games have places of their own, and do not wait for the address's other requests.
        """
        return self._in_progress.slot(f"{address} in play" if in_play else address)

    def admit_new_work(self) -> None:
        """Refuse under overload. Running games do not ask."""
        limits = self._limits
        if (
            self.is_closed
            or self._db.backlog + self.queue.waiting > limits.max_backlog
            or self._queued_moves() > limits.max_queued_moves // 2
        ):
            raise too_busy()
