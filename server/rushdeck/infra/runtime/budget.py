"""One account of cost: work is charged by its size before it is done, and then queues fairly."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from copy import copy
from typing import Any, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.fair_queue import FairQueue
from rushdeck.infra.runtime.pacer import Pacer
from rushdeck.infra.runtime.rate_limits import RateLimiter
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import ErrorCode, Refusal

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

SLOTS = 2
"""One for each of the database's long readers. An address gets one of them."""
MAX_WAITING = 2000


def too_busy() -> Refusal:
    message = "The server is too busy for anything new. Try again shortly."
    return Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=2)


class CostlyWork:
    """The queue for each piece of work that takes more than about a millisecond."""

    def __init__(self, scheduler: Scheduler, pacer: Pacer, timeout_s: float) -> None:
        self._scheduler, self._pacer = scheduler, pacer
        self.queue = FairQueue(
            slots=SLOTS,
            slots_per_client=1,
            max_waiting=MAX_WAITING,
            timeout_s=timeout_s,
            refusal=too_busy,
        )
        self._not_begun: WeakValueDictionary[Hashable, asyncio.Future[Any]] = WeakValueDictionary()

    async def run(self, budget: "Budget", key: Hashable, work: Callable[[], Awaitable[T]]) -> T:
        """Callers with one `key` share a run that began after they asked, so none is stale."""
        result: asyncio.Future[T] = self._not_begun.setdefault(key, asyncio.Future())
        now = asyncio.get_running_loop().time
        async with self._pacer.pace_costly(budget.paced_as), self.queue.slot(budget.address):
            await budget.require_client()
            if self._not_begun.get(key) is result:
                del self._not_begun[key]
                began = now()
                # A task of its own, so that it outlives a caller who is cancelled.
                await asyncio.wait([self._scheduler.spawn(_fulfil(result, work))])
                self._pacer.add(budget.paced_as, now() - began, is_done=True)
        return await asyncio.shield(result)


async def _fulfil(result: asyncio.Future[T], work: Callable[[], Awaitable[T]]) -> None:
    try:
        result.set_result(await work())
    except Exception as failure:  # noqa: BLE001 - raised again in each caller
        result.set_exception(failure)
        result.exception()  # Or asyncio would log it if every caller has gone.
    finally:
        result.cancel()


class Budget:
    """What one request or socket may spend: its address's allowance, and its player's."""

    def __init__(
        self,
        address: str,
        paced_as: str,
        accounts: list[tuple[RateLimiter, str]],
        costly: CostlyWork,
        is_gone: Callable[[], Awaitable[bool]],
        on_charge: Callable[[int], None],
    ) -> None:
        self.address, self.paced_as, self._on_charge = address, paced_as, on_charge
        self._accounts, self._costly, self._is_gone = accounts, costly, is_gone

    def charge(self, cost: int) -> None:
        """Pay for work that is about to be done, or raise `rate_limited` and pay nothing."""
        if cost:
            self._on_charge(cost)
            for limiter, key in self._accounts:
                limiter.require(key, cost)
            for limiter, key in self._accounts:
                limiter.charge(key, cost)

    async def throttle(self, cost: int) -> None:
        """Pay for the next piece of a download, and wait if that is spending too fast."""
        if wait_s := max(limiter.borrow(key, cost) for limiter, key in self._accounts):
            await asyncio.sleep(wait_s)

    async def run(self, key: Hashable, work: Callable[[], Awaitable[T]]) -> T:
        """Do costly work when it is this address's turn. `key` must name all that it depends on."""
        return await self._costly.run(self, key, work)

    async def read(
        self, db: Database, work: Callable[[Any, *Arguments], T], *arguments: *Arguments
    ) -> T:
        """`run` a long read. The arguments' `repr` must tell them apart."""
        return await self.run((work, repr(arguments)), lambda: db.read(work, *arguments))

    def detached(self) -> "Budget":
        """For work that goes on after its request has been answered."""
        budget = copy(self)
        budget._is_gone = _never
        return budget

    async def require_client(self) -> None:
        if await self._is_gone():
            raise Refusal(ErrorCode.TOO_SLOW, "The client has disconnected.")


async def _never() -> bool:
    return False
