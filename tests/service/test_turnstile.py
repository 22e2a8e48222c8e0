import asyncio

from rushdeck.service.turnstile import Turnstile


async def test_work_goes_in_order_and_never_twice_in_one_turn_of_the_loop():
    turnstile, turn, passed = Turnstile(), 0, []

    async def work(number):
        await turnstile.go_through()
        passed.append((number, turn))

    crowd = asyncio.gather(*map(work, range(20)))
    await asyncio.sleep(0)
    assert turnstile.waiting == 20
    while not crowd.done():
        turn += 1
        await asyncio.sleep(0)
    numbers, turns = zip(*passed, strict=True)
    assert (numbers, len(set(turns)), turnstile.waiting) == (tuple(range(20)), 20, 0)
