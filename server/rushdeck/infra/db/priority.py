"""Letting urgent writes go before long work on the event loop.

An ack takes several turns of the loop. Work that only yielded would take a step in each of them.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

MAX_WAIT_S = 0.05
"""So that a slow or unreachable database does not stop all other work."""


class Priority:
    def __init__(self) -> None:
        self._urgent: set[asyncio.Future[None]] = set()
        self._one_at_a_time = asyncio.Lock()

    @contextmanager
    def urgent(self) -> Iterator[None]:
        done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._urgent.add(done)
        try:
            yield
        finally:
            self._urgent.remove(done)
            done.set_result(None)

    async def give_way(self) -> None:
        async with self._one_at_a_time:
            await asyncio.sleep(0)  # The sockets are read,
            await asyncio.sleep(0)  # and a batch of their moves begins.
            if self._urgent:
                await asyncio.wait(self._urgent, timeout=MAX_WAIT_S)
