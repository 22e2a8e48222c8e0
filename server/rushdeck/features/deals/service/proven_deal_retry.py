"""Running work that needs a proven deal, also when the pool has none."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import TypeVar

from rushdeck.features.deals.service.pool_filler import PoolFiller
from rushdeck.features.deals.store import ReserveEmpty
from rushdeck.protocol import ErrorCode, Refusal

T = TypeVar("T")

TRIES = 5
"""Other processes may take the deals that this one proves."""
LOCK_TIMEOUT_S = 25


class ProvenDealRetry:
    def __init__(self, pool: PoolFiller) -> None:
        self._pool = pool
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def run(self, variant: str, work: Callable[[], Awaitable[T]]) -> T:
        """Retry `work` under a lock, since one caller's deal may also satisfy the next."""
        with contextlib.suppress(ReserveEmpty):
            return await work()
        lock = self._locks[variant]
        try:
            await asyncio.wait_for(lock.acquire(), LOCK_TIMEOUT_S)
        except TimeoutError:
            raise _no_deal() from None
        try:
            for _ in range(TRIES):
                with contextlib.suppress(ReserveEmpty):
                    return await work()
                await self._pool.stock_reserve(variant)
        finally:
            lock.release()
        raise _no_deal()


def _no_deal() -> Refusal:
    message = "The server is still proving a deal. Try again shortly."
    return Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=2)
