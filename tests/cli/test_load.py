import asyncio
import json
import socket

import pytest
from click.testing import CliRunner

from rushdeck.cli import main
from rushdeck.infra.runtime.limits import Limits

BRIEF = ("--races", "2", "--pace", "20", "--seconds", "0.25", "--warm-up", "0")


async def load(*arguments, **options):
    return await asyncio.to_thread(CliRunner().invoke, main, ["load", *arguments], **options)


async def test_the_report_is_json_on_request(sqlite_server):
    done = await load(sqlite_server.url, *BRIEF, "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["players"], report["errors"]) == (0, 8, {})
    assert (report["ack"]["count"], report["rival"]["count"]) == (40, 120)


async def test_a_terminal_gets_progress_and_then_a_table(sqlite_server):
    done = await load(sqlite_server.url, *BRIEF, env={"TTY_COMPATIBLE": "1", "TERM": "xterm"})
    assert done.exit_code == 0
    assert "Seating" in done.stderr
    for words in ("8 players in 2 races", "p99 ms", "Rival", "Errors: none"):
        assert words in done.stdout


async def test_a_limit_met_while_seating_says_how_to_lift_it(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(sign_ups_per_hour=3))
    done = await load(server.url, *BRIEF)
    assert done.exit_code == 1
    assert "--no-rate-limits" in done.stderr


async def test_errors_during_the_run_are_reported_and_fail_it(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(messages_per_s=1, message_burst=40))
    done = await load(server.url, *BRIEF, "--pace", "100", "--seconds", "0.5", "--json")
    assert done.exit_code == 1
    assert json.loads(done.stdout)["errors"]["rate_limited"] > 0


async def test_a_server_that_is_not_there_is_named():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        done = await load(url, *BRIEF)
    assert done.exit_code == 1
    assert f"Cannot reach {url}" in done.stderr


async def test_there_is_no_default_server_not_even_from_the_environment(sqlite_server):
    done = await load(*BRIEF, env={"RUSHDECK_SERVER": sqlite_server.url})
    assert done.exit_code == 2
    assert "Missing argument 'URL'" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--races", "5001"], "20,004 sockets"),
        (["--pace", "10", "--seconds", "600"], "Lower --pace or --seconds"),
        (["--seconds", "nan"], "not a number"),
        (["--seconds", "inf"], "--seconds"),
        (["--pace", "0"], "--pace"),
    ],
)
async def test_a_load_out_of_bounds_is_refused(sqlite_server, arguments, words):
    done = await load(sqlite_server.url, *arguments)
    assert done.exit_code == 2
    assert words in done.stderr
