"""A rate for a broadcast that replaces its last, like `race`, which costs seats times watchers."""

import asyncio
import math
from collections.abc import Callable

BYTES_PER_S = 5_000_000
BURST_S = 0.2
BYTES_PER_PART = 250_000
"""About a millisecond of writing. A full lobby's broadcast to 500 sockets is 50 such parts."""

Broadcast = Callable[[float], int]
"""Sends the latest value to those who lack it, up to so many bytes, and returns the bytes sent."""


class Throttle:
    """It keeps no broadcast, which would make a cycle that only a full collection frees."""

    __slots__ = ("_paid_until", "_timer")

    def __init__(self) -> None:
        self._paid_until = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def send(self, broadcast: Broadcast, *, is_urgent: bool) -> None:
        """Broadcast at once if urgent, and otherwise in parts, as fast as the rate allows."""
        if is_urgent:
            self._send_now(broadcast, math.inf)
        elif self._timer is None and self._wait_s() == 0:
            self._send_now(broadcast, BYTES_PER_PART)
        elif self._timer is None:
            self._send_later(broadcast)

    def _wait_s(self) -> float:
        return max(0, self._paid_until - BURST_S - asyncio.get_running_loop().time())

    def _send_later(self, broadcast: Broadcast) -> None:
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(self._wait_s(), self._send_now, broadcast, BYTES_PER_PART)

    def _send_now(self, broadcast: Broadcast, enough: float) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        now, size = asyncio.get_running_loop().time(), broadcast(enough)
        self._paid_until = max(now, self._paid_until) + size / BYTES_PER_S
        if size >= enough:
            self._send_later(broadcast)
