import asyncio
import operator
import os
import signal
import time

import psutil
import pytest

from rushdeck.infra.runtime.cpu_worker.parent import CpuWorkerUnavailable
from tests.support.api import eventually

FOR_EVER_S = 1000


@pytest.fixture
def worker(sqlite_server):
    return sqlite_server.services.cpu_worker


async def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_work_runs_in_another_process_of_lower_priority(worker):
    assert await worker.call(os.getpid) == worker.pid != os.getpid()
    assert await worker.call(os.nice, 0) == min(19, os.nice(0) + 10)


async def test_the_server_answers_while_the_worker_is_busy(sqlite_server, worker):
    busy = asyncio.create_task(worker.call(time.sleep, FOR_EVER_S))
    assert (await sqlite_server.get("/variants"))["variants"]
    assert not busy.done()
    busy.cancel()
    assert await worker.call(operator.add, 1, 2) == 3, "and not the abandoned call's answer"


async def test_somebody_who_waits_goes_ahead_of_background_work(worker):
    background = [worker.call_when_free(time.monotonic_ns) for _ in range(4)]
    *times, urgent = await asyncio.gather(*background, worker.call(time.monotonic_ns))
    assert times[0] < urgent < times[1]


async def test_a_worker_that_dies_is_replaced(worker):
    first = await worker.call(os.getpid)
    with pytest.raises(CpuWorkerUnavailable):
        await worker.call(os.kill, first, signal.SIGKILL)
    assert await worker.call(os.getpid) != first


async def test_calls_beyond_the_limit_are_refused(worker):
    worker.queue.max_waiting = 1
    calls = [worker.call(operator.neg, number) for number in (1, 2, 3)]
    *answers, refused = await asyncio.gather(*calls, return_exceptions=True)
    assert (answers, type(refused)) == ([-1, -2], CpuWorkerUnavailable)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
async def test_the_worker_ends_with_the_server(sqlite_url, start_process, how):
    server = await start_process(sqlite_url, "--pool-size", "1000")

    async def children():
        return psutil.Process(server.process.pid).children()

    (child,) = await eventually(children)
    await server.stop(how)
    await eventually(lambda: has_ended(child))
