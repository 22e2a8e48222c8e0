"""A rate for a broadcast that replaces its last, like `race`, which costs seats times watchers."""

import asyncio
import math
from collections.abc import Callable

BYTES_PER_S = 5_000_000
BURST_S = 0.2
BYTES_PER_PART = 250_000
"""About a millisecond of writing. A full lobby's broadcast to 500 sockets is 50 such parts."""


class Throttle:
    __slots__ = ("_broadcast", "_paid_until", "_timer")

    def __init__(self, broadcast: Callable[[float], int]) -> None:
        """`broadcast` sends the latest value to those who lack it, and returns the bytes sent.

        It stops once it has sent as many as its argument.
        """
        self._broadcast = broadcast
        self._paid_until = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def send(self, *, is_urgent: bool) -> None:
        """Broadcast at once if urgent, and otherwise in parts, as fast as the rate allows."""
        if is_urgent:
            self._send_now(math.inf)
        elif self._timer is None and self._wait_s() == 0:
            self._send_now(BYTES_PER_PART)
        elif self._timer is None:
            self._send_later()

    def _wait_s(self) -> float:
        return max(0, self._paid_until - BURST_S - asyncio.get_running_loop().time())

    def _send_later(self) -> None:
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(self._wait_s(), self._send_now, BYTES_PER_PART)

    def _send_now(self, enough: float) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        now, size = asyncio.get_running_loop().time(), self._broadcast(enough)
        self._paid_until = max(now, self._paid_until) + size / BYTES_PER_S
        if size >= enough:
            self._send_later()
