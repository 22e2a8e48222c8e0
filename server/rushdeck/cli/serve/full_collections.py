"""Full garbage collections, only when the heap has doubled.

One stops all play, for over half a second with 20,000 sockets. Python starts one by counting the
objects that have grown old, even those since freed, and a large round replaces many thousands.
"""

import asyncio
import gc
import sys

CHECK_EVERY_S = 2
LEAST_GROWTH_BLOCKS = 500_000
"""About the heap of an idle server. Less is a burst of requests, which leaves little garbage."""
NEVER = 2**31 - 1


class FullCollections:
    def __init__(self) -> None:
        self._blocks_at_start = self._blocks_kept = sys.getallocatedblocks()

    def collect_if_grown(self) -> None:
        blocks = sys.getallocatedblocks()
        self._blocks_kept = min(self._blocks_kept, blocks)
        allowed = max(LEAST_GROWTH_BLOCKS, self._blocks_kept - self._blocks_at_start)
        if blocks > self._blocks_kept + allowed:
            gc.collect()
            self._blocks_kept = sys.getallocatedblocks()

    def keep_checking(self) -> None:
        self.collect_if_grown()
        asyncio.get_running_loop().call_later(CHECK_EVERY_S, self.keep_checking)


def tune_garbage_collector() -> None:
    """Call it once everything is loaded. Young collections stay automatic, and small."""
    gc.freeze()
    gc.set_threshold(250, 2, NEVER)
    FullCollections().keep_checking()
