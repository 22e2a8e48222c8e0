"""Splitting work into pieces of a bounded size."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def batches_of(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def batches_by_weight(
    items: Iterable[T], weight: Callable[[T], int], most: int
) -> list[tuple[T, ...]]:
    """In order. A batch weighs at most `most`, unless it has only one item."""
    batches: list[list[T]] = []
    room = -1
    for item in items:
        if weight(item) > room:
            batches.append([])
            room = most
        batches[-1].append(item)
        room -= weight(item)
    return [tuple(batch) for batch in batches]
