from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.idle_inboxes import Idle, Inboxes, idle_inboxes
from benchmarks.processes import CannotMeasure

GOOD = Idle(
    sockets=10,
    seconds=60,
    bytes_before=1024,
    bytes_peak=201 * 1024,
    server_cpu=0.099,
    backend_cpu={},
    closes=Counter(),
    faults=[],
)


async def test_a_few_sockets_are_measured_on_a_real_server():
    run = await idle_inboxes("sqlite", sockets=20, seconds=0.2, cores=None)
    assert (run.sockets, run.closes, run.faults) == (20, {}, [])
    assert min(run.bytes_before, run.bytes_peak) > 0


async def test_a_socket_that_is_refused_does_not_pass_for_an_idle_one(sqlite_server):
    inboxes = Inboxes(sqlite_server.url)
    with pytest.raises(CannotMeasure, match="unauthorized"):
        await inboxes.open("wrong")
    inboxes.close()


@pytest.mark.parametrize(
    "change",
    [
        {"bytes_peak": 202 * 1024},
        {"server_cpu": 0.1},
        {"closes": Counter({1006: 1})},
        {"faults": ["The log has a traceback."]},
    ],
)
def test_the_verdict_notices_each_way_of_falling_short(change):
    assert GOOD.shortfalls() == []
    assert len(replace(GOOD, **change).shortfalls()) == 1
