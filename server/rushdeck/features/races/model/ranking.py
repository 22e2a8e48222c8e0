"""More cards placed comes first, then the earlier time. Equal results share a rank: 1, 1, 3."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Protocol


class Result(Protocol):
    @property
    def foundation(self) -> int: ...

    @property
    def time_ms(self) -> int: ...


class Placed(Result, Protocol):
    @property
    def struck(self) -> bool: ...


def ranks(results: Sequence[Result], struck: Sequence[bool] = ()) -> list[int]:
    """Results that are `struck` come after all the rest."""
    pairs = zip(struck or [False] * len(results), results, strict=True)
    keys = [(is_struck, -result.foundation, result.time_ms) for is_struck, result in pairs]
    best_first = sorted(keys)
    return [bisect_left(best_first, key) + 1 for key in keys]


def places(seats: Sequence[Placed]) -> list[int]:
    return ranks(seats, [seat.struck for seat in seats])
