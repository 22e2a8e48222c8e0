import asyncio
import json
import re

import pytest
from click.testing import CliRunner
from sqlalchemy import update

from rushdeck.cli import main
from rushdeck.cli import verify as command
from rushdeck.features.races.tables import events
from tests.support.competition import DAY_S, VARIANT, attempt, stock
from tests.support.programs import free_port
from tests.support.proxy import answering
from tests.support.replays import replay_of, seat_playing, true_replay
from tests.support.server import START
from tests.support.vectors import DATA

DAY = START.date()


def verify(source, stdin=None, **env):
    return CliRunner().invoke(main, ["verify", str(source)], stdin, env, catch_exceptions=False)


async def verify_url(url, **env):
    return await asyncio.to_thread(verify, url, **env)


def assert_fails(result, cause):
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


def test_a_file_and_standard_input_get_the_same_verdict_with_names_as_typed(tmp_path):
    saved = tmp_path / "replay.json"
    saved.write_text(json.dumps(true_replay(), indent=4), encoding="utf-16", newline="\r\n")
    from_file, piped = verify(saved), verify("-", json.dumps(true_replay()))
    assert (from_file.exit_code, from_file.output) == (0, piped.output)
    assert "[b]Bo" in from_file.stdout
    assert "Verified race" in from_file.stdout


def test_a_replay_saved_by_the_first_release_still_verifies():
    assert verify(DATA / "replay-v1.json").exit_code == 0


def test_a_false_replay_among_many_is_named():
    false = true_replay()
    false["race"] |= {"id": "the-false-one"}
    false["race"]["seats"][1]["rank"] = 1
    lines = [json.dumps(replay) for replay in (true_replay(), true_replay(), false)]
    assert verify("-", "\n".join(lines[:2])).stdout == "Verified 2 races.\n"
    assert_fails(verify("-", "\n".join(lines)), "Race the-false-one: Seat 1: its rank")


def test_text_in_a_file_cannot_steer_the_terminal():
    replay = replay_of(seat_playing(0, "\x1b[2J\u202e", [], rank=1, ending="resign"), id="\x1b]0;")
    holds = verify("-", json.dumps(replay))
    fails = verify("-", json.dumps(replay | {"seed": "other"}))
    assert (holds.exit_code, fails.exit_code) == (0, 1)
    assert not {"\x1b", "\u202e"} & set(holds.output + fails.output)


@pytest.mark.parametrize(
    ("source", "cause"),
    [("missing.json", "No such file"), (".", "Cannot read '.'"), ("-", "cut off")],
)
def test_what_cannot_be_read_gets_one_line(source, cause):
    assert_fails(verify(source, '{"race": {'), cause)


def test_a_server_that_is_not_there_gets_one_line():
    assert_fails(verify(f"http://127.0.0.1:{free_port()}/replay.json"), "Cannot reach")


async def test_a_race_is_verified_by_any_of_its_links_once_it_is_unsealed(sqlite_server):
    ada = await sqlite_server.sign_up()
    race = await sqlite_server.race([ada], listed=True)
    api = f"{sqlite_server.url}/api/v1"
    assert_fails(await verify_url(f"{api}/races/{race['id']}/replay"), "sealed")
    await sqlite_server.pass_time(race["time_limit_s"] + 5)
    for url in (
        f"{api}/races/{race['id']}/replay",
        f"{sqlite_server.url}/#/race/{race['id']}",
        f"{sqlite_server.url.removeprefix('http://')}/#/replay/{race['id']}?seat=0",
        f"{api}/players/{ada.id}/export",
    ):
        assert f"Verified race {race['id']}" in (await verify_url(url)).stdout


async def test_a_true_replay_of_another_race_than_the_links_does_not_pass():
    async with answering(b"200 OK", json.dumps(true_replay()).encode()) as url:
        assert (await verify_url(f"{url}/replay.json")).exit_code == 0
        assert_fails(await verify_url(f"{url}/#/race/mine"), "the replay of another race")


async def test_ones_own_replay_of_an_open_day_does_not_pass(sqlite_server):
    ada = await sqlite_server.sign_up()
    await stock(sqlite_server)
    race_id = (await attempt(sqlite_server, ada))["id"]
    own = await sqlite_server.get(f"/races/{race_id}/replay", ada)
    assert_fails(verify("-", json.dumps(own)), "still secret")
    assert_fails(await verify_url(f"{sqlite_server.url}/api/v1/daily/{VARIANT}/today"), "secret")


async def test_a_closed_day_is_verified_row_by_row(sqlite_server, monkeypatch):
    async def alter(statement):
        await server.db.write(lambda conn: conn.execute(statement).close())

    monkeypatch.setattr(command, "PAGE_ROWS", 2)
    server, (*people, leaver) = sqlite_server, await sqlite_server.guests(4)
    await stock(server)
    for who, cards in zip([*people, await server.sign_up(bot=True)], (5, 5, 0, 9), strict=True):
        await attempt(server, who, cards)
    left = (await attempt(server, leaver))["id"]
    await server.request("DELETE", "/me", leaver)
    await server.pass_time(DAY_S)
    url = f"{server.url}/api/v1/daily/{VARIANT}/{DAY}/leaderboard"

    result = await verify_url(url)
    assert f"Verified the leaderboard of {VARIANT} for {DAY}: 4 rows." in result.stdout
    assert f"1 attempt: {left}" in result.stdout
    assert result.stderr == ""
    on_a_terminal = await verify_url(url, TTY_COMPATIBLE="1", TTY_INTERACTIVE="1", TERM="xterm")
    assert re.search(r"Replays.*━.*5/5", on_a_terminal.stderr)

    await alter(update(events).where(events.c.n == 2).values(move="r"))
    assert_fails(await verify_url(url), "Seat 0, event 2 ('r')")
