"""The server's clock."""

import time


class Clock:
    """Unix milliseconds by the database's clock, so that processes on many machines agree."""

    def __init__(self) -> None:
        self.offset_ms = 0

    def now(self) -> int:
        return time.time_ns() // 1_000_000 + self.offset_ms
