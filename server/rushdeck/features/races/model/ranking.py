"""More cards placed comes first, then the earlier time. Equal results share a rank: 1, 1, 3."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Protocol


class Result(Protocol):
    @property
    def foundation(self) -> int: ...

    @property
    def time_ms(self) -> int: ...


def ranks(results: Sequence[Result]) -> list[int]:
    keys = [(-result.foundation, result.time_ms) for result in results]
    best_first = sorted(keys)
    return [bisect_left(best_first, key) + 1 for key in keys]
