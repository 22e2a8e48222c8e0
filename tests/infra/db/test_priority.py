import asyncio

from rushdeck.infra.db import priority as module
from rushdeck.infra.db.priority import Priority


async def turns(count=20):
    for _ in range(count):
        await asyncio.sleep(0)


async def test_a_step_waits_for_an_urgent_write_that_is_about_to_begin(monkeypatch):
    monkeypatch.setattr(module, "MAX_WAIT_S", 60)
    priority, committed = Priority(), asyncio.Event()

    async def write():
        await asyncio.sleep(0)
        with priority.urgent():
            await committed.wait()

    step, writing = asyncio.create_task(priority.give_way()), asyncio.create_task(write())
    await turns()
    assert not step.done()
    committed.set()
    await asyncio.gather(writing, step)


async def test_urgent_writes_back_to_back_let_one_step_through_each(monkeypatch):
    monkeypatch.setattr(module, "MAX_WAIT_S", 60)
    priority = Priority()
    steps = [asyncio.create_task(priority.give_way()) for _ in range(3)]
    for written in range(3):
        with priority.urgent():
            await turns()
            assert sum(step.done() for step in steps) == written
    await asyncio.gather(*steps)


async def test_a_write_that_hangs_does_not_stop_other_work(monkeypatch):
    monkeypatch.setattr(module, "MAX_WAIT_S", 0)
    priority = Priority()
    with priority.urgent():
        step = asyncio.create_task(priority.give_way())
        await turns()
        assert step.done()
