import asyncio

import pytest

from rushdeck.infra.runtime.budget import too_busy
from rushdeck.infra.runtime.fair_queue import FairQueue
from rushdeck.infra.runtime.pacer import Pacer
from tests.simulation.loop import VirtualLoop


def pacer_of(percent=20, is_needed=True):
    queue = FairQueue(slots=99, slots_per_client=1, max_waiting=99, timeout_s=10, refusal=too_busy)
    return Pacer(percent, queue, lambda: is_needed)


def starts_ms(*callers):
    """When each caller got its turn, on a clock that only sleeping moves."""

    async def all_at_once():
        began = asyncio.get_running_loop().time()
        return [round((at - began) * 1000) for at in await asyncio.gather(*callers)]

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(all_at_once())


async def request(pacer, client="a", after_s=0, writes=False):
    await asyncio.sleep(after_s)
    await pacer.pace_request(client, 0.002, writes=writes)
    return asyncio.get_running_loop().time()


async def costly(pacer, work_s):
    async with pacer.pace_costly("a"):
        began = asyncio.get_running_loop().time()
        await asyncio.sleep(work_s)
        pacer.add("a", work_s, is_done=True)
    return began


def test_a_burst_is_spread_out_and_another_client_does_not_wait_for_it():
    pacer = pacer_of()
    assert starts_ms(*(request(pacer, client) for client in "aaaab")) == [0, 10, 20, 30, 0]


@pytest.mark.parametrize("options", [{"is_needed": False}, {"percent": 100}])
def test_nobody_waits_while_no_game_is_played_or_the_limit_is_lifted(options):
    pacer = pacer_of(**options)
    assert starts_ms(costly(pacer, 0.01), request(pacer), request(pacer)) == [0, 0, 0]


def test_costly_work_takes_its_share_of_the_time():
    pacer = pacer_of()
    assert starts_ms(*(costly(pacer, 0.01) for _ in range(3))) == [0, 50, 100]


def test_a_slow_database_holds_back_the_next_piece_and_request_only_so_long():
    pacer = pacer_of()
    callers = costly(pacer, 2), costly(pacer, 0), request(pacer, after_s=2.01)
    assert starts_ms(*callers) == [0, 2250, 2040]


def test_a_write_is_held_back_longer_than_a_read():
    pacer = pacer_of()
    assert starts_ms(costly(pacer, 2), request(pacer, after_s=2.01, writes=True)) == [0, 2070]


def test_a_client_that_has_rested_is_forgotten():
    pacer = pacer_of()
    starts_ms(request(pacer, "a"), request(pacer, "b", after_s=1))
    assert list(pacer._free_at) == ["b"]
