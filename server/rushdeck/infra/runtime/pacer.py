"""Spreading a client's burst of work over time, so that moves are handled in between.

A burst that the rates allow is seconds of work. Done at once, it would delay every ack.
"""

import asyncio
import contextlib
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable

from rushdeck.infra.runtime.fair_queue import FairQueue

MAX_DELAY_S = 0.25
MAX_READ_DELAY_S = 0.03
MAX_WRITE_DELAY_S = 0.06
"""So that one long download does not stop the other requests of a shared address."""
TIMER_RESOLUTION_S = 0.001


class Pacer:
    """Holds each client to `percent` of the time, but only while `is_needed`."""

    def __init__(self, percent: int, queue: FairQueue, is_needed: Callable[[], bool]) -> None:
        """`queue` must give each client one slot."""
        self._percent, self._queue, self._is_needed = percent, queue, is_needed
        self._free_at: OrderedDict[str, float] = OrderedDict()

    def add(self, client: str, work_s: float, *, is_done: bool = False) -> None:
        """Put the client's next turn off, for work that is about to be done or has just been."""
        if not self._is_on():
            return
        now = asyncio.get_running_loop().time()
        began = max(now - work_s if is_done else now, self._free_at.pop(client, 0))
        while self._free_at and next(iter(self._free_at.values())) <= now:
            self._free_at.popitem(last=False)
        self._free_at[client] = min(began + work_s * 100 / self._percent, now + MAX_DELAY_S)

    async def pace_request(self, client: str, work_s: float, *, writes: bool = False) -> None:
        if self._is_on():
            async with self._queue.slot(client):
                await self._rest(client, MAX_WRITE_DELAY_S if writes else MAX_READ_DELAY_S)
                self.add(client, work_s)

    @contextlib.asynccontextmanager
    async def pace_costly(self, client: str) -> AsyncIterator[None]:
        """Hold this while doing a piece of costly work, and `add` its time before leaving."""
        if not self._is_on():
            yield
            return
        async with self._queue.slot(f"{client} costly"):
            await self._rest(client, MAX_DELAY_S)
            yield

    async def _rest(self, client: str, most_s: float) -> None:
        """Looks again after each sleep, since the last request is charged after it has passed."""
        now = asyncio.get_running_loop().time
        latest = now() + most_s
        while (rest_s := min(latest, self._free_at.get(client, 0)) - now()) > TIMER_RESOLUTION_S:
            await asyncio.sleep(rest_s)

    def _is_on(self) -> bool:
        return self._percent < 100 and self._is_needed()
