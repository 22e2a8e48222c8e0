"""The server's clock. It counts elapsed time, so a step in the system's clock does not move it."""

import sys
import time

from rushdeck.infra.common.times import ClockReading


class Clock:
    """Unix milliseconds. The heartbeat sets it by the database's, so that all processes agree."""

    def __init__(self) -> None:
        self._offset_ms = self.reference_ms(0) - self.elapsed_ms()
        self._shift_ms = 0

    def now(self) -> int:
        """The time of day."""
        return self.elapsed_ms() + self._offset_ms

    def steady(self) -> int:
        """A time that never steps, for durations. See `ClockReading`."""
        return self.now() + self._shift_ms

    def read(self) -> ClockReading:
        return ClockReading(self.now(), self._shift_ms)

    def correct(self, was: ClockReading, should_have_been: ClockReading) -> None:
        self._offset_ms += should_have_been.now - was.now
        self._shift_ms = should_have_been.shift_ms

    def reference_ms(self, database_offset_ms: int) -> int:
        """The database's time of day, given how far it is ahead of this machine's."""
        return time.time_ns() // 1_000_000 + database_offset_ms

    def elapsed_ms(self) -> int:
        # Unlike Linux's monotonic clock, this counts a suspension too. Some builds lack it.
        if sys.platform == "linux" and hasattr(time, "CLOCK_BOOTTIME"):
            return time.clock_gettime_ns(time.CLOCK_BOOTTIME) // 1_000_000
        return time.monotonic_ns() // 1_000_000
