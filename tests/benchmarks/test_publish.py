import shutil
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from benchmarks.chart import chart
from benchmarks.publish import DOCS, filled_in, main
from benchmarks.results import Result, read_results, write_results
from benchmarks.tables import TARGETS

SETTING = {"cores": "2", "processor": "Z80", "python": "3.11", "node": ""}


def paced(quick=False, errors=0, **costs):
    rounds = {
        server: [{"cpu_us_per_move": cost, "errors": errors} for cost in each]
        for server, each in costs.items()
    }
    return Result(SETTING, quick, rounds)


@pytest.mark.parametrize(
    ("result", "verdict"),
    [
        (paced(sqlite=[900, 150, 10], relay=[100]), "1.50 ×"),
        (paced(sqlite=[151], relay=[100]), "1.51 × (**missed**)"),
        (paced(sqlite=[100], relay=[100], errors=1), "1.00 × (**errors**)"),
        (paced(sqlite=[100], relay=[100], quick=True), "1.00 × (quick run)"),
        (paced(sqlite=[100]), "not run"),
    ],
)
def test_a_target_is_met_only_by_the_median_of_a_full_and_clean_run(result, verdict):
    assert TARGETS[0].verdict(result, "sqlite") == verdict


@pytest.mark.parametrize(
    ("moves_per_s", "verdict"), [(300, "3.00 ×"), (299, "2.99 × (**missed**)")]
)
def test_throughput_is_missed_from_below(moves_per_s, verdict):
    rounds = {"sqlite": [{"moves_per_s": moves_per_s}], "boardgame": [{"moves_per_s": 100}]}
    assert TARGETS[3].verdict(Result(SETTING, False, rounds), "sqlite") == verdict


def test_each_database_has_its_own_bound_on_the_wait_beyond_the_relays():
    waits = {"sqlite": 8, "postgresql": 8, "relay": 1}
    result = Result(SETTING, False, {server: [{"ack_p50_ms": ms}] for server, ms in waits.items()})
    assert TARGETS[1].verdict(result, "sqlite") == "7.0 ms (**missed**)"
    assert TARGETS[1].verdict(result, "postgresql") == "7.0 ms"


def test_the_release_is_compared_on_the_same_database():
    times = {"sqlite": 4, "sqlite-release": 10, "postgresql": 6, "postgresql-release": 20}
    result = Result(SETTING, False, {server: [{"all_playing_s": s}] for server, s in times.items()})
    target = next(t for t in TARGETS if t.scenario == "restart" and t.peer)
    assert [target.verdict(result, db) for db in ("sqlite", "postgresql")] == ["0.40 ×", "0.30 ×"]


def test_bars_are_in_proportion():
    picture = ElementTree.fromstring(chart({"paced": paced(sqlite=[200], relay=[100])}))
    _, ours, relay = (bar.get("width") for bar in picture.findall("{*}rect"))
    assert float(ours) == 2 * float(relay)


def test_publishing_rewrites_the_figures_and_nothing_else(tmp_path):
    (docs := tmp_path / "docs").mkdir()
    shutil.copy(DOCS / "performance.md", docs)
    shutil.copy(DOCS.parent / "README.md", tmp_path)
    write_results(docs / "performance.json", {"paced": paced(sqlite=[123], relay=[100])})
    assert CliRunner().invoke(main, ["--docs", docs]).exit_code == 0
    assert " 123 |" in (tmp_path / "README.md").read_text("utf-8")
    page = (docs / "performance.md").read_text("utf-8")
    assert "1.23 ×" in page
    assert "Z80" in page
    assert filled_in(page, {}) == filled_in((DOCS / "performance.md").read_text("utf-8"), {})
    assert ">123<" in (docs / "images" / "performance.svg").read_text("utf-8")


def test_a_quick_run_is_not_published(tmp_path):
    write_results(tmp_path / "performance.json", {"paced": paced(quick=True, sqlite=[1])})
    done = CliRunner().invoke(main, ["--docs", tmp_path])
    assert (done.exit_code, "Run again: paced" in done.stderr) == (1, True)


def test_the_docs_show_the_recorded_results():
    results = read_results(DOCS / "performance.json")
    for page in (DOCS / "performance.md", DOCS.parent / "README.md"):
        assert filled_in(page.read_text("utf-8"), results) == page.read_text("utf-8")
    assert chart(results) == (DOCS / "images" / "performance.svg").read_text("utf-8")
