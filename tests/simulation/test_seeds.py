"""The quick set. `scripts/simulate` runs the long one."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.simulation.cluster import PlantedFault
from tests.simulation.run import simulate
from tests.simulation.weather import FAULTS

QUICK_SET = range(150)


@pytest.fixture(autouse=True)
def planted_faults_are_expected(caplog):
    """Any other traceback still reaches `no_traceback_is_logged`."""

    def is_unplanned(record):
        return not (record.exc_info and isinstance(record.exc_info[1], PlantedFault))

    caplog.handler.addFilter(is_unplanned)
    yield
    caplog.handler.removeFilter(is_unplanned)


def test_every_promise_holds_through_every_kind_of_fault():
    tally = Counter()
    for seed in QUICK_SET:
        outcome = simulate(seed)
        if outcome.failure:
            pytest.fail(outcome.report, pytrace=False)
        tally += outcome.tally
    endings = {f"game {ending}" for ending in ("won", "lost", "resigned", "timed_out")}
    assert {*FAULTS, *endings} <= tally.keys()
    assert all(tally[f"deed {deed}"] for deed in ("invite", "decline", "kick", "claim"))
    assert all(tally[f"deed {deed}"] for deed in ("end a round", "strike", "export", "withdraw"))
    assert min(tally["live round finished"], tally["window round finished"]) > 5
    assert tally["standings checked with points in them"] > 5
    assert tally["inbox checked with a race in it"] > len(QUICK_SET) / 2
    assert tally["move ack"] > 10 * len(QUICK_SET)


def test_a_seed_repeats_exactly_in_another_process_with_another_hash_seed():
    printed = subprocess.check_output(
        [sys.executable, "-m", "tests.simulation", "--count", "12", "--trace"],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONHASHSEED": "random"},
        text=True,
    )
    here = [line for seed in range(12) for line in simulate(seed).trace_lines()]
    assert len(here) > 1000
    assert printed.splitlines()[: len(here)] == here
