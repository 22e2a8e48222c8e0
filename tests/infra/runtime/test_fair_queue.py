import asyncio

import pytest

from rushdeck.infra.runtime.budget import too_busy
from rushdeck.infra.runtime.fair_queue import FairQueue
from rushdeck.protocol import Refusal


def queue_of(**settings):
    defaults = {"slots": 1, "slots_per_client": 1, "max_waiting": 100, "timeout_s": 20}
    return FairQueue(**defaults | settings, refusal=too_busy)


async def served(queue, clients):
    """Who got a slot, in order, and who was refused."""
    order = []

    async def work(client):
        async with queue.slot(client):
            order.append(client)
            await asyncio.sleep(0)

    outcomes = await asyncio.gather(*map(work, clients), return_exceptions=True)
    assert queue.waiting == 0
    return "".join(order), "".join(c for c, o in zip(clients, outcomes, strict=True) if o)


async def test_clients_are_served_in_rotation_however_much_one_has_asked():
    assert await served(queue_of(), "aaaabbc") == ("abcabaa", "")


async def test_a_full_queue_turns_away_whoever_has_most_in_it():
    assert await served(queue_of(max_waiting=3), "aaaaabc") == ("abca", "aaa")


async def test_one_client_cannot_hold_every_slot():
    queue = queue_of(slots=2, timeout_s=0.01)
    async with queue.slot("a"), queue.slot("b"):
        pass
    async with queue.slot("a"):
        with pytest.raises(Refusal, match="too busy"):
            async with queue.slot("a"):
                pass


@pytest.mark.parametrize("is_granted_first", [False, True])
async def test_a_waiter_who_is_cancelled_loses_no_slot(is_granted_first):
    queue = queue_of()
    async with queue.slot("a"):
        waiting = asyncio.create_task(queue.slot("b").__aenter__())
        await asyncio.sleep(0)
        if not is_granted_first:
            waiting.cancel()
            await asyncio.wait([waiting])
    waiting.cancel()
    await asyncio.wait([waiting])
    assert await served(queue, "cc") == ("cc", "")
