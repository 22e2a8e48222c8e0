"""Full garbage collections, only when the heap has doubled.

One stops all play, for over half a second with 20,000 sockets. Python starts one by counting the
objects that have grown old, even those since freed, and a large round replaces many thousands.
"""

import asyncio
import gc
import sys

CHECK_EVERY_S = 2
LEAST_GROWTH_BLOCKS = 50_000
BURST_BLOCKS = 500_000
BURST_CHECKS = 15
"""Growth that is smaller and briefer may be a burst of requests, which leaves little garbage."""
NEVER = 2**31 - 1


class FullCollections:
    def __init__(self) -> None:
        self._blocks_at_start = self._blocks_kept = sys.getallocatedblocks()
        self._checks_over = 0

    def collect_if_grown(self) -> None:
        blocks = sys.getallocatedblocks()
        self._blocks_kept = min(self._blocks_kept, blocks)
        allowed = max(LEAST_GROWTH_BLOCKS, self._blocks_kept - self._blocks_at_start)
        growth = blocks - self._blocks_kept
        self._checks_over = self._checks_over + 1 if growth > allowed else 0
        if self._checks_over > BURST_CHECKS or growth > max(allowed, BURST_BLOCKS):
            gc.collect()
            self._blocks_kept, self._checks_over = sys.getallocatedblocks(), 0

    def keep_checking(self) -> None:
        self.collect_if_grown()
        asyncio.get_running_loop().call_later(CHECK_EVERY_S, self.keep_checking)


def tune_garbage_collector() -> None:
    """Call it once everything is loaded. Young collections stay automatic, and small."""
    gc.freeze()
    gc.set_threshold(250, 2, NEVER)
    FullCollections().keep_checking()
