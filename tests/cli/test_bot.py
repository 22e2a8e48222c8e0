import asyncio
import json
import re
import stat

import pytest
from click.testing import CliRunner

from rushdeck.cli import main
from rushdeck.client import Client
from tests.support.api import eventually
from tests.support.programs import free_port
from tests.support.schemas import checking_every_frame


@pytest.fixture
def bot(tmp_path):
    def invoke(server_url, *arguments):
        env = {"RUSHDECK_SERVER": server_url, "RUSHDECK_CONFIG_DIR": str(tmp_path / "config")}
        arguments = ["bot", "--speed", "0", "--strength", "easy", *arguments]
        return CliRunner().invoke(main, arguments, env=env, catch_exceptions=False)

    with checking_every_frame():
        yield lambda *arguments: asyncio.ensure_future(asyncio.to_thread(invoke, *arguments))


async def test_a_bot_joins_by_a_link_and_races_to_the_end(sqlite_server, bot):
    ada = await sqlite_server.sign_up("Ada")
    race = await sqlite_server.lobby([ada], seats=2, seed="example")
    path = f"/races/{race['id']}"
    await sqlite_server.post(f"{path}/ready", ada)
    running = bot(f"127.0.0.1:{free_port()}", f"{sqlite_server.url}/#/race/{race['id']}")

    async def has_started():
        return (await sqlite_server.get(path))["status"] == "running"

    await eventually(has_started)
    await sqlite_server.post(f"{path}/resign", ada)
    result = await running
    assert result.exit_code == 0
    assert re.search(r"1 +Bot \w+ +[1-9].*\n +2 +Ada +0 .*resigned", result.stdout)
    assert (await sqlite_server.get(path))["seats"][1]["player"]["bot"]


async def test_a_named_bot_is_the_same_player_next_time_and_signs_up_again_if_forgotten(
    sqlite_server, bot, tmp_path
):
    async def saved_after_a_run(name):
        # A race that is not there is refused only after the bot has become its player.
        assert "no race" in (await bot(sqlite_server.url, "nothing", "--name", name)).stderr
        return max((tmp_path / "config").rglob("*.json"), key=lambda path: path.stat().st_mtime_ns)

    saved = await saved_after_a_run("Robo")
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert await saved_after_a_run("robo") == saved
    async with Client(sqlite_server.url, json.loads(saved.read_text())["token"]) as client:
        await client.delete_account()
    assert await saved_after_a_run("Robo") != saved


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["--name", "Ada"], 1, "Choose another --name"),
        (["--token", "wrong"], 1, "token"),
        (["--code", "wrong"], 1, "code"),
        (["--code", "a", "--token", "b"], 2, "--token and --code cannot"),
        (["--code", "a", "http://127.0.0.1:1/#/race/abc"], 2, "your code was not sent"),
        (["--variant", "spider"], 1, "There is no game 'spider'"),
        (["--seed", "x" * 65], 1, "1 to 64 characters"),
        (["--server", "ftp://127.0.0.1"], 1, "not a server's address"),
        (["abc", "--daily"], 2, "RACE and --daily cannot be used together"),
        (["--match", "--against", "easy"], 2, "--match and --against cannot"),
        (["--seats", "1", "--against", "easy"], 2, "--seats must count"),
        (["http://127.0.0.1/elsewhere"], 2, "a link to a race"),
    ],
)
async def test_a_bad_request_gets_its_cause(sqlite_server, bot, arguments, code, cause):
    await sqlite_server.sign_up("Ada")
    result = await bot(sqlite_server.url, *arguments)
    assert result.exit_code == code
    assert cause in result.stderr


async def test_with_no_server_it_says_how_to_get_one(bot):
    assert "Start a server with rushdeck serve" in (await bot(f"127.0.0.1:{free_port()}")).stderr


async def test_a_token_is_not_sent_to_another_server_that_a_link_names(sqlite_server, bot):
    ada = await sqlite_server.sign_up(bot=True)
    arguments = (f"{sqlite_server.url}/#/race/nothing", "--token", ada.token)
    result = await bot(f"127.0.0.1:{free_port()}", *arguments)
    assert (result.exit_code, "your token was not sent" in result.stderr) == (2, True)
    assert "no race" in (await bot(f"{sqlite_server.url}/", *arguments)).stderr


async def test_a_bot_does_not_play_under_a_persons_token(sqlite_server, bot):
    ada = await sqlite_server.sign_up("Ada")
    result = await bot(sqlite_server.url, "--token", ada.token, "--speed", "0.5")
    assert (result.exit_code, "not a declared bot" in result.stderr) == (2, True)
