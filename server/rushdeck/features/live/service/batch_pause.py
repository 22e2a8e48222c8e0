"""How long the next batch of moves is left to fill.

A commit costs about the same for one move as for thirty, so the more seats are playing, the longer
the pause. A lone player never waits.
"""

import math

PER_SEAT_S = 0.002
BUSY_MOVES_PER_S = 500
"""From this rate on, the pause may be at its longest."""


class BatchPause:
    def __init__(self, longest_s: float) -> None:
        self._longest_s = longest_s
        self._moves_per_s = 0.0
        """A moving average over about a second."""
        self._counted_at = -math.inf

    def after(self, seats: int, now: float) -> float:
        """The pause after a batch for which `seats` players have moved.

        The batch's size alone would feed back: a stall makes a large batch, whose long pause makes
        another. So the recent rate, which a stall does not change, bounds it.
        """
        self._moves_per_s = self._moves_per_s * math.exp(self._counted_at - now) + seats
        self._counted_at = now
        load = min(1, self._moves_per_s / BUSY_MOVES_PER_S)
        return min(self._longest_s * load**2, PER_SEAT_S * max(0, seats - 1))
