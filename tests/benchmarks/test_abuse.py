import sys
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.abuse import Outcome, measure
from benchmarks.abusers import races_the_longest_ghost
from rushdeck.loadtest.metrics import Latency, Report
from rushdeck.loadtest.run import Plan


def report(p99_ms, **errors):
    return Report(4, 1, 0, 1, 1, 4, 4, Latency(1, p99_ms, 200, 4), None, errors, 0.1)


GOOD = Outcome(report(60), Counter({200: 9}), 3, 149, 0.5, Counter(), [])


@pytest.mark.skipif(sys.platform != "linux", reason="Needs all of 127.0.0.0/8.")
def test_a_short_run_measures_honest_players_beside_an_abuser():
    plan = Plan(races=1, pace=10, seconds=3, warm_up_s=0.1)
    (run,) = measure(plan, [races_the_longest_ghost], cores=None, seats=2)
    assert (run.honest.errors, run.tracebacks, set(run.visits)) == ({}, [], {200, 201})
    assert run.honest.ack.count > 0
    assert run.abuser["201"] > 1


@pytest.mark.parametrize(
    "change",
    [
        {"honest": report(61)},
        {"honest": report(1, unanswered=1)},
        {"visits": Counter({200: 9, 503: 1})},
        {"bot_wait_s": 16},
        {"growth_mib": 150},
        {"tracebacks": ["The log has a traceback."]},
    ],
)
def test_the_verdict_notices_each_way_of_falling_short(change):
    assert GOOD.shortfalls(quiet_p99_ms=30) == []
    assert len(replace(GOOD, **change).shortfalls(quiet_p99_ms=30)) == 1
