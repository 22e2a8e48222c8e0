"""Moves first: other work gets onto the event loop one piece at a time."""

import asyncio


class Turnstile:
    """An ack takes several turns of the loop, and would wait in each for every request ready."""

    def __init__(self) -> None:
        self.waiting = 0
        self._lock = asyncio.Lock()

    async def go_through(self) -> None:
        self.waiting += 1
        try:
            async with self._lock:
                await asyncio.sleep(0)
        finally:
            self.waiting -= 1
