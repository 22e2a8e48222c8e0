"""Admission control: each address's rates, shedding load, and letting moves go first."""

import asyncio
from collections.abc import Callable

from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.rate_limits import RateLimiter
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import ErrorCode, Refusal

EVENTS_PER_REQUEST = 250
"""Reading and replaying this many costs about as much as an ordinary request."""


class AdmissionQueue:
    """Lets one piece of work through for each iteration of the event loop.

    An ack takes several iterations, and would otherwise wait in each for every request ready.
    """

    def __init__(self) -> None:
        self.waiting = 0
        self._lock = asyncio.Lock()

    async def wait(self) -> None:
        self.waiting += 1
        try:
            async with self._lock:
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
        self.requests = RateLimiter(
            clock, "requests from this address", limits.requests_per_s, limits.request_burst
        )
        self.downloads = RateLimiter.hourly(
            clock, "downloads from this address", limits.exports_per_hour
        )
        self.queue = AdmissionQueue()
        """For everything but moves."""

    @property
    def is_closed(self) -> bool:
        return self._scheduler.is_draining

    def charge_for_events(self, address: str, events: int) -> None:
        self.requests.charge(address, events // EVENTS_PER_REQUEST)

    def admit_new_work(self) -> None:
        """Refuse under overload. Running games do not ask."""
        limits = self._limits
        if (
            self.is_closed
            or self._db.backlog + self.queue.waiting > limits.max_backlog
            or self._queued_moves() > limits.max_queued_moves // 2
        ):
            message = "The server is too busy for anything new. Try again shortly."
            raise Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=2)
