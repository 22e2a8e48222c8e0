"""Running work that needs a proven deal, also when the pool has none."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import TypeVar

from rushdeck.features.deals.service.pool_filler import Pool
from rushdeck.features.deals.store import ReserveEmpty
from rushdeck.protocol import ErrorCode, Refusal

T = TypeVar("T")

TRIES = 5
"""Other processes may take the deals that this one proves."""
PATIENCE_S = 25


class Reserve:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def run(self, variant: str, work: Callable[[], Awaitable[T]]) -> T:
        """Those who find the reserve empty take turns: the first one's deal may serve the next."""
        with contextlib.suppress(ReserveEmpty):
            return await work()
        turn = self._turns[variant]
        try:
            await asyncio.wait_for(turn.acquire(), PATIENCE_S)
        except TimeoutError:
            raise _no_deal() from None
        try:
            for _ in range(TRIES):
                with contextlib.suppress(ReserveEmpty):
                    return await work()
                await self._pool.stock_reserve(variant)
        finally:
            turn.release()
        raise _no_deal()


def _no_deal() -> Refusal:
    message = "The server is still proving a deal. Try again shortly."
    return Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=2)
