import contextlib

import pytest
from click.testing import CliRunner
from sqlalchemy import delete

from rushdeck.cli import main
from rushdeck.features.players.tables import tokens
from rushdeck.infra.runtime.limits import Limits
from tests.cli.running import running
from tests.support.api import eventually
from tests.support.process import RUSHDECK
from tests.support.programs import free_port
from tests.support.server import running_server

SLOW = ("--speed", "0.001")
"""So slow that the bot's game lasts as long as the test."""


@pytest.fixture
async def server(sqlite_url, start_server):
    """The test's clock stands still, so a rate's allowance would never grow back."""
    return await start_server(sqlite_url, limits=Limits().without_rates())


@pytest.fixture
def online(tmp_path):
    @contextlib.asynccontextmanager
    async def start(server, *arguments):
        command = ("bot", "--accept", "--name", "Robo", "--strength", "easy", *arguments)
        env = {"RUSHDECK_SERVER": server.url, "RUSHDECK_CONFIG_DIR": str(tmp_path / "config")}
        async with running(*RUSHDECK, *command, env=env) as bot:
            await bot.says("Robo is online")
            yield bot

    return start


async def robo_id(server):
    return (await server.get("/players", name="Robo"))["players"][0]["id"]


async def challenge(server, who, *, ready=True, **settings):
    race = await server.lobby([who], seats=2, invite=[await robo_id(server)], **settings)
    if ready:
        await server.post(f"/races/{race['id']}/ready", who)
    return race["id"]


async def bots_seat(server, race_id):
    seats = (await server.get(f"/races/{race_id}"))["seats"]
    return next((seat for seat in seats if seat["player"]["name"] == "Robo"), None)


async def test_it_plays_a_challenge_and_its_rematch_while_a_rival_who_walked_away_holds_no_place(
    server, online
):
    ada, bo = await server.sign_up("[b]Ada"), await server.sign_up("Bo")
    async with online(server, "--speed", "0", "--max-games", "1") as bot:
        abandoned = await challenge(server, bo, seed="example")
        await bot.says(f"{abandoned} with Bo: Played")
        first = await challenge(server, ada, seed="example")
        await bot.says(rf"Race {first} with \[b\]Ada: Played, and placed \d+ card")
        assert (await bots_seat(server, first))["n"] > 10
        await server.post(f"/races/{first}/resign", ada)
        rematch = (await server.post(f"/races/{first}/rematch", ada))["id"]
        await bot.says(f"Rematch {rematch} .*Accepted")
        assert (await server.get(f"/races/{rematch}"))["status"] == "running"


async def test_challenges_beyond_the_limit_wait_and_each_withdrawal_frees_a_place(server, online):
    ada, bo = await server.sign_up("Ada"), await server.sign_up("Bo")
    async with online(server, *SLOW, "--max-games", "2") as bot:
        held = await challenge(server, ada)
        race_id = await challenge(server, ada, ready=False)
        await bot.says(f"{race_id} with Ada: Accepted")
        cancelled, left = [await challenge(server, ada, ready=False) for _ in range(2)]
        newcomers = await challenge(server, bo, ready=False)

        await server.post(f"/races/{race_id}/kick", ada, seat=1)
        await bot.says(f"{race_id} with Ada: The challenge was withdrawn")
        await bot.says(f"{newcomers} with Bo: Accepted")  # Before Ada's, who has a game.
        assert (await bots_seat(server, cancelled))["invited"]
        await server.post(f"/races/{newcomers}/cancel", bo)
        await bot.says(f"{cancelled} with Ada: Accepted")
        assert (await bots_seat(server, left))["invited"]
        await server.post(f"/races/{cancelled}/cancel", ada)
        await bot.says(f"{left} with Ada: Accepted")
        await server.post(f"/races/{left}/leave", ada)
        await bot.says(f"{left} with Ada: Left, since the challenger has gone")
        assert (await server.get(f"/races/{left}"))["status"] == "cancelled"

        await server.post(f"/races/{race_id}/invite", ada, players=[await robo_id(server)])
        await bot.says(f"(?s){race_id} with Ada: Accepted.*{race_id} with Ada: Accepted")
        assert await bot.interrupt() == 0
    assert bot.output.endswith("Stopped.\n")
    assert (await bots_seat(server, held))["status"] == "resigned"
    assert await bots_seat(server, race_id) is None


async def test_it_leaves_a_challenger_who_never_gets_ready_and_ends_when_its_token_is_revoked(
    server, online
):
    ada, robo = await server.sign_up("Ada"), await server.sign_up("Robo", bot=True)
    async with online(server, "--lobby-timeout", "1", "--token", robo.token) as bot:
        race_id = await challenge(server, ada, ready=False)
        await bot.says("Left, since the race did not start within 1 s")
        assert await bots_seat(server, race_id) is None
        await server.request("DELETE", "/me", robo)
        await server.pass_time(60)
        assert await bot.exit_code() == 1
    assert "Error: The token is" in bot.output


async def test_it_ends_with_the_same_error_if_a_request_is_first_to_meet_the_revocation(
    server, online
):
    ada, robo = await server.sign_up("Ada"), await server.sign_up("Robo", bot=True)
    async with online(server, "--token", robo.token) as bot:
        race_id = await challenge(server, ada, ready=False)
        await bot.says("Accepted")
        # The clock stands still, so the server does not look for sockets with revoked tokens.
        revoking = delete(tokens).filter_by(player_id=robo.id)
        await server.db.write(lambda conn: conn.execute(revoking).close())
        await server.post(f"/races/{race_id}/cancel", ada)
        assert await bot.exit_code() == 1
    assert "Error: The token is" in bot.output


async def test_it_outlasts_a_restart_of_the_server_and_resumes_after_its_own(sqlite_url, online):
    options = {"port": free_port(), "limits": Limits().without_rates()}
    async with contextlib.AsyncExitStack() as stack:
        async with running_server(sqlite_url, **options) as server:
            ada = await server.sign_up("Ada")
            bot = await stack.enter_async_context(online(server, *SLOW))
            before = await challenge(server, ada, ready=False, seed="example")
            await bot.says(f"{before} with Ada: Accepted")
        server = await stack.enter_async_context(running_server(sqlite_url, **options))
        await server.post(f"/races/{before}/ready", ada)
        after = await challenge(server, ada, seed="example")
        await bot.says(f"{after} with Ada: Accepted")

        async def is_back_in_its_seat():
            await server.pass_time(1)
            return (await bots_seat(server, before))["connected"]

        await eventually(is_back_in_its_seat)
        assert "Resumed" not in bot.output
        await bot.kill()
        async with online(server, "--speed", "0") as bot:
            for race_id in (before, after):
                await bot.says(f"(?s){race_id} with Ada: Resumed.*{race_id} with Ada: Played")


@pytest.mark.parametrize("other", [["abc"], ["--match"], ["--seats", "2"], ["--against", "easy"]])
def test_it_takes_no_option_that_picks_a_race(other):
    server = f"127.0.0.1:{free_port()}"
    result = CliRunner().invoke(main, ["bot", "--accept", "--server", server, *other])
    assert (result.exit_code, "--accept and " in result.stderr) == (2, True)
