"""A rate for a broadcast that replaces its last, like `race`, which costs seats times watchers."""

import asyncio
from collections.abc import Callable

BYTES_PER_S = 5_000_000
BURST_S = 0.2


class Throttle:
    __slots__ = ("_broadcast", "_paid_until", "_timer")

    def __init__(self, broadcast: Callable[[], int]) -> None:
        """`broadcast` sends the latest value, and returns how many bytes that took."""
        self._broadcast = broadcast
        self._paid_until = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def send(self, *, is_urgent: bool) -> None:
        """Broadcast now, or over the rate once for all the calls until it allows."""
        loop = asyncio.get_running_loop()
        wait_s = self._paid_until - BURST_S - loop.time()
        if is_urgent or wait_s <= 0:
            self._send_now()
        elif self._timer is None:
            self._timer = loop.call_later(wait_s, self._send_now)

    def _send_now(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        now = asyncio.get_running_loop().time()
        self._paid_until = max(now, self._paid_until) + self._broadcast() / BYTES_PER_S
