"""The benchmark runs. How fast anything is, is no concern of a test."""

import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from benchmarks.__main__ import main
from benchmarks.results import read_results
from benchmarks.scenarios import SCENARIOS
from benchmarks.tables import TARGETS
from tests.support.programs import find_program

ROOT = Path(__file__).parents[2]


def benchmark(*arguments):
    command = [sys.executable, "-m", "benchmarks", "--quick", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_a_quick_run_has_a_figure_for_every_target(tmp_path):
    done = benchmark("-s", "sqlite", "-s", "relay", "--output", tmp_path / "results.json")
    assert done.returncode == 0, done.stdout + done.stderr
    results = read_results(tmp_path / "results.json")
    assert list(results) == list(SCENARIOS)
    for target in TARGETS:
        assert target.title in done.stdout
        # A ratio of CPU times is left out where a quick run's were too short to read.
        figure = target.figure.replace("_growth", "_us_large")
        assert results[target.scenario].median("sqlite", figure) is not None
    assert results["paced"].median("relay", "ack_p99_ms") > 0


def test_a_scenario_run_alone_leaves_the_others_results(tmp_path):
    find_program("initdb", also=["/usr/lib/postgresql/*/bin"])
    output = tmp_path / "results.json"
    output.write_text('{"idle": {"setting": {}, "quick": false, "rounds": {"sqlite": [{"a": 1}]}}}')
    done = benchmark("paced", "-s", "postgresql", "--output", output)
    assert done.returncode == 0, done.stdout + done.stderr
    results = read_results(output)
    assert results["idle"].values("sqlite", "a") == [1]
    assert results["paced"].median("postgresql", "ack_p99_ms") > 0


def test_a_missing_program_is_named_before_anything_runs(tmp_path):
    arguments = ["paced", "-s", "colyseus", "--quick", "--output", tmp_path / "results.json"]
    done = CliRunner().invoke(main, arguments, env={"PATH": ""})
    assert done.exit_code == 1
    assert done.stderr.strip() == "Error: Colyseus needs Node 22 or later on PATH."


def test_a_file_that_holds_no_results_is_not_overwritten(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Mine")
    done = CliRunner().invoke(main, ["paced", "-s", "relay", "--quick", "--output", notes])
    assert (done.exit_code, notes.read_text()) == (1, "Mine")
    assert "Cannot read results" in done.stderr
