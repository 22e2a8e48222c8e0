import asyncio

from rushdeck.infra.runtime.admission import AdmissionQueue


async def test_work_goes_in_order_and_never_twice_in_one_turn_of_the_loop():
    queue, turn, passed = AdmissionQueue(), 0, []

    async def work(number):
        await queue.wait()
        passed.append((number, turn))

    crowd = asyncio.gather(*map(work, range(20)))
    await asyncio.sleep(0)
    assert queue.waiting == 20
    while not crowd.done():
        turn += 1
        await asyncio.sleep(0)
    numbers, turns = zip(*passed, strict=True)
    assert (numbers, len(set(turns)), queue.waiting) == (tuple(range(20)), 20, 0)
