import sys
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.flood import Flood, flood
from benchmarks.flood_clients import HABITS
from rushdeck.loadtest.metrics import Latency, Report
from rushdeck.loadtest.run import Plan

GOOD = Flood(
    honest=Report(4, 1, 0, 1, 1, 4, 4, Latency(1, 99, 200, 4), None, {}, 0.1),
    endings={"floods": Counter({"close 4429": 1})},
    resident_mib=[80, 100, 104],
    server_cpu=0.5,
    faults=[],
)


@pytest.mark.skipif(sys.platform != "linux", reason="Needs all of 127.0.0.0/8.")
def test_honest_players_lose_nothing_beside_one_client_of_each_habit():
    plan = Plan(races=2, pace=10, seconds=0.5, warm_up_s=0.1)
    run = flood(plan, dict.fromkeys(HABITS, 1), pause_s=1, cores=None)
    assert (run.honest.errors, run.faults) == ({}, [])
    assert run.honest.ack.count > 0
    assert min(run.resident_mib) > 0


@pytest.mark.parametrize(
    "change",
    [
        {"honest": Report(4, 1, 0, 1, 1, 4, 4, Latency(1, 100, 200, 4), None, {}, 0.1)},
        {"honest": Report(4, 1, 0, 1, 1, 4, 4, Latency(1, 2, 3, 4), None, {"unanswered": 1}, 0.1)},
        {"resident_mib": [80, 100, 106]},
        {"endings": {"floods": Counter()}},
        {"endings": {"floods": Counter({"cut off": 1})}},
        {"endings": {"floods": Counter({"close 1011": 1})}},
        {"faults": ["The log has a traceback."]},
    ],
)
def test_the_verdict_notices_each_way_of_falling_short(change):
    assert GOOD.shortfalls() == []
    assert len(replace(GOOD, **change).shortfalls()) == 1
