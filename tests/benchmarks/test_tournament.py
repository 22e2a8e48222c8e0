from dataclasses import replace

import pytest

from benchmarks import tournament
from benchmarks.tournament import CLOSED, DAILY, RUNNING, Close, Pages, Start
from rushdeck.loadtest.metrics import Latency
from rushdeck.loadtest.run import Plan

ACKS = Latency(p50_ms=1, p99_ms=2, max_ms=100, count=9)
START = Start(seated_ms=-5000, boards_ms=[3, 1000], faults=[])
CLOSE = Close(last_board_s=1, seconds=1, quiet=ACKS, closing=ACKS, faults=[])
PAGES = Pages({DAILY: [4, 4], RUNNING: [1, 11], CLOSED: [6]}, faults=[])


async def test_a_small_round_is_played_and_closed_on_a_real_server(monkeypatch):
    """It waits out a live round's countdown, so one scenario stands for the three."""
    monkeypatch.setattr(tournament, "BYSTANDERS", Plan(races=1, pace=20, seconds=20))
    monkeypatch.setattr(tournament, "MAX_INBOXES", 4)
    run = await tournament.close("sqlite", entrants=6, cores=None, quiet_s=0.1)
    assert run.faults == []
    assert min(run.quiet.count, run.closing.count) > 0


@pytest.mark.parametrize(
    ("good", "change"),
    [
        (START, {"boards_ms": [3, 1001]}),
        (CLOSE, {"closing": Latency(p50_ms=1, p99_ms=2, max_ms=101, count=9)}),
        (PAGES, {"times_ms": {DAILY: [4, 4], RUNNING: [1, 1, 17], CLOSED: [6]}}),
        *((good, {"faults": ["The log has a traceback."]}) for good in (START, CLOSE, PAGES)),
    ],
)
def test_the_verdict_notices_each_way_of_falling_short(good, change):
    assert good.shortfalls() == []
    assert len(replace(good, **change).shortfalls()) == 1
