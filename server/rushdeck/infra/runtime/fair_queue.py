"""A bounded queue that serves its clients in rotation, so that no one of them can fill it."""

import asyncio
import contextlib
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable

from rushdeck.protocol import Refusal


class FairQueue:
    """Hands out `slots`. A caller who gets none within `timeout_s` gets `refusal()`.

    When `max_waiting` are waiting, the client with the most of them loses its newest.
    """

    def __init__(
        self,
        *,
        slots: int,
        slots_per_client: int,
        max_waiting: int,
        timeout_s: float,
        refusal: Callable[[], Refusal],
    ) -> None:
        self.max_waiting, self.timeout_s = max_waiting, timeout_s
        self.waiting = 0
        self._free, self._slots_per_client, self._refusal = slots, slots_per_client, refusal
        self._held: Counter[str] = Counter()
        self._waiters: dict[str, deque[asyncio.Future[bool]]] = {}
        """Each client's, with the next client to be served first."""

    @contextlib.asynccontextmanager
    async def slot(self, client: str) -> AsyncIterator[None]:
        if self._has_slot_for(client):
            self._take(client)
        else:
            await self._wait(client)
        try:
            yield
        finally:
            self._release(client)

    async def _wait(self, client: str) -> None:
        granted: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiters.setdefault(client, deque()).append(granted)
        self.waiting += 1
        if self.waiting > self.max_waiting:
            longest = max([client, *self._waiters], key=lambda each: len(self._waiters[each]))
            self._answer(longest, self._waiters[longest][-1], False)
        try:
            await asyncio.wait([granted], timeout=self.timeout_s)
        except asyncio.CancelledError:
            if granted.done() and granted.result():
                self._release(client)
            raise
        finally:
            if not granted.done():
                self._answer(client, granted, False)
        if not granted.result():
            raise self._refusal()

    def _has_slot_for(self, client: str) -> bool:
        return self._free > 0 and self._held[client] < self._slots_per_client

    def _take(self, client: str) -> None:
        self._free -= 1
        self._held[client] += 1

    def _release(self, client: str) -> None:
        self._free += 1
        self._held[client] -= 1
        if not self._held[client]:
            del self._held[client]
        if client in self._waiters:  # It has just been served, so it goes to the back.
            self._waiters[client] = self._waiters.pop(client)
        following = next(filter(self._has_slot_for, self._waiters), None)
        if following is not None:
            self._take(following)
            self._answer(following, self._waiters[following][0], True)

    def _answer(self, client: str, waiter: asyncio.Future[bool], granted: bool) -> None:
        self._waiters[client].remove(waiter)
        if not self._waiters[client]:
            del self._waiters[client]
        self.waiting -= 1
        waiter.set_result(granted)
