"""The quick set. `scripts/simulate` runs the long one."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.simulation.run import simulate
from tests.simulation.weather import FAULTS

QUICK_SET = range(150)


def test_every_promise_holds_through_every_kind_of_fault():
    tally = Counter()
    for seed in QUICK_SET:
        outcome = simulate(seed)
        if outcome.failure:
            pytest.fail(outcome.report, pytrace=False)
        tally += outcome.tally
    endings = {f"game {ending}" for ending in ("won", "lost", "resigned", "timed_out")}
    assert {*FAULTS, *endings} <= tally.keys()
    assert tally["move ack"] > 10 * len(QUICK_SET)


def test_a_seed_repeats_exactly_whatever_the_hash_seed():
    def trace(hash_seed):
        printed = subprocess.run(
            [sys.executable, "-m", "tests.simulation", "--count", "12", "--trace"],
            cwd=Path(__file__).parents[2],
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
            capture_output=True,
            check=True,
        )
        return printed.stdout.splitlines()[:-1]  # The last line has the time taken.

    first = trace("1")
    assert len(first) > 1000
    assert trace("2") == first
