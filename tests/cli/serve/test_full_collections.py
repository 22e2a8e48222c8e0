import gc
import weakref

import pytest

from rushdeck.cli.serve.full_collections import (
    BURST_BLOCKS,
    BURST_CHECKS,
    LEAST_GROWTH_BLOCKS,
    FullCollections,
)


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture(autouse=True)
def no_automatic_collections():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


def blocks(count):
    return [object() for _ in range(count)]


def test_garbage_is_collected_once_the_heap_has_doubled_and_not_for_churn():
    collections = FullCollections()
    held = blocks(4 * BURST_BLOCKS)
    collections.collect_if_grown()
    garbage = weakref.ref(Cycle())

    for _ in range(3):
        held[: 2 * BURST_BLOCKS] = blocks(2 * BURST_BLOCKS)
        collections.collect_if_grown()
    assert garbage() is not None

    held += blocks(5 * BURST_BLOCKS)
    collections.collect_if_grown()
    assert garbage() is None


def test_small_growth_is_collected_only_if_it_lasts():
    collections, garbage, held = FullCollections(), weakref.ref(Cycle()), []
    for _ in range(2):
        held.clear()
        collections.collect_if_grown()
        held += blocks(2 * LEAST_GROWTH_BLOCKS)
        for _ in range(BURST_CHECKS):
            collections.collect_if_grown()
    assert garbage() is not None

    collections.collect_if_grown()
    assert garbage() is None
