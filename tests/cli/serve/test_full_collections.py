import gc
import weakref

import pytest

from rushdeck.cli.serve.full_collections import LEAST_GROWTH_BLOCKS, FullCollections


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
    held = blocks(4 * LEAST_GROWTH_BLOCKS)
    collections.collect_if_grown()
    garbage = weakref.ref(Cycle())

    for _ in range(3):
        held[: 2 * LEAST_GROWTH_BLOCKS] = blocks(2 * LEAST_GROWTH_BLOCKS)
        collections.collect_if_grown()
    assert garbage() is not None

    held += blocks(5 * LEAST_GROWTH_BLOCKS)
    collections.collect_if_grown()
    assert garbage() is None
