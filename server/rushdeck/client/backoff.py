"""How long to wait before trying again, and when to give up."""

import asyncio
import random
import time

FIRST_DELAY_S = 0.1
MAX_DELAY_S = 5.0


class Backoff:
    """Exponential backoff with jitter. It gives up `patience_s` seconds after its first pause."""

    def __init__(self, patience_s: float) -> None:
        self._timeout_s = patience_s
        self.reset()

    def reset(self) -> None:
        self._delay_s = FIRST_DELAY_S
        self._deadline: float | None = None

    async def pause(self, at_least_s: float = 0) -> bool:
        """Wait and return True, or return False at once if the wait would pass the deadline."""
        now = time.monotonic()
        if self._deadline is None:
            self._deadline = now + self._timeout_s
        # Jitter, so that a restarted server does not get all its clients back in one instant.
        delay_s = at_least_s + self._delay_s * random.uniform(0.5, 1)
        if now + delay_s > self._deadline:
            return False
        self._delay_s = min(2 * self._delay_s, MAX_DELAY_S)
        await asyncio.sleep(delay_s)
        return True
