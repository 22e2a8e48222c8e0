import contextlib
import re

import pytest

from rushdeck.infra.runtime.limits import Limits
from tests.cli.running import running
from tests.support.competition import play
from tests.support.process import RUSHDECK
from tests.support.programs import free_port
from tests.support.server import running_server
from tests.support.subprocesses import rushdeck
from tests.support.tournaments import LIVE, WINDOW, Event, after


@pytest.fixture
async def server(sqlite_url, start_server):
    """The test's clock stands still, so a rate's allowance would never grow back."""
    return await start_server(sqlite_url, limits=Limits().without_rates())


@pytest.fixture
def env(tmp_path):
    return {"RUSHDECK_CONFIG_DIR": str(tmp_path / "config"), "TZ": "Asia/Tokyo"}


def link_to(event):
    return f"{event.server.url}/#/tournament/{event.id}"


async def hears(event, program, pattern):
    """The inbox's socket is only updated as the server's clock moves."""
    await event.pass_time(1)
    await program.says(pattern)


async def id_of(server, name):
    return (await server.get("/players", name=name))["players"][0]["id"]


async def test_it_enters_waits_plays_a_live_and_a_window_round_and_shows_the_standings(server, env):
    rounds = [LIVE | {"opens_at": after(server, minutes=30)}, WINDOW]
    event = await Event.make(server, rounds, ["Bo"], approval=True, name="Cup [b]")
    await event.do("admit", player=event["Bo"].id)
    await event.do("announcements", text="Welcome :cat:")
    async with running(*RUSHDECK, "play", f"<{link_to(event)}>.", "--name", "Ada", env=env) as ada:
        await ada.says(r"(?s)Cup \[b\]: 2 rounds.*says: Welcome :cat:.*to admit you")
        await event.do("admit", player=await id_of(server, "Ada"))
        await hears(event, ada, "Round 1 opens at 2026-03-10 21:30 JST")
        ada.type("start\nxyz")
        await ada.says("(?s)No round is waiting.*withdraw +quit")

        await event.do("start")
        await hears(event, ada, "Starting in")
        await event.pass_time(10)
        await play(server, await event.attempt("Bo", 1), event["Bo"], 1)
        ada.type("d\nresign")
        await ada.says("Ada .* resigned")
        await hears(event, ada, r"(?s)After round 1:.*1 +Bo +1000.*2 +Ada +500.*start round 2")

        await event.do("start")
        await hears(event, ada, "Round 2 is open until .* Type start")
        assert len((await event.entries())[1]["rounds"]) == 1, "The clock began unasked."
        ada.type("start\nd\nresign")
        await ada.says("Playing round 2")
        await event.pass_time(3)
        assert await ada.exit_code() == 0
    assert re.search(r"standings so far.*\n.*\n.*\n +1 +Ada +1500 +500 1000", ada.output)
    assert ada.output.count("Welcome") == 1

    await event.do("end-round")
    code, out, _ = await rushdeck("play", link_to(event), "--name", "Cy", env=env)
    assert (code, "Final standings" in out, (await event.get())["entrants"]) == (0, True, 2)


async def test_a_game_that_was_quit_resumes_and_a_script_can_withdraw(server, env):
    async def typing(lines):
        code, out, err = await rushdeck("play", link_to(event), stdin=lines.encode(), env=env)
        assert (code, err) == (0, "")
        return out

    event = await Event.make(server, [WINDOW, WINDOW])
    await event.do("start")
    assert f'To resume:\nrushdeck play "{link_to(event)}"' in await typing("start\nquit\n")
    await event.pass_time(3)
    out = await typing("d\nresign\nstandings\n")
    assert re.search(r"(?s)Waiting for round 1 to end.*1 +Guest \w+ +1000.*still entered", out)
    assert "You have withdrawn." in await typing("withdraw\n")
    assert (await event.entries())[0]["withdrawn"]


async def test_it_outlasts_a_restart_and_a_round_ended_in_its_countdown_and_ends_when_kicked(
    sqlite_url, env
):
    options = {"port": free_port(), "limits": Limits().without_rates()}
    async with contextlib.AsyncExitStack() as stack:
        async with running_server(sqlite_url, **options) as server:
            event = await Event.make(server, [LIVE, LIVE])
            command = running(*RUSHDECK, "play", link_to(event), "--name", "Ada", env=env)
            ada = await stack.enter_async_context(command)
            await ada.says("to start round 1")
        event.server = await stack.enter_async_context(running_server(sqlite_url, **options))
        await event.do("start")
        await hears(event, ada, "Starting in")
        await event.do("end-round")
        await hears(event, ada, "(?s)ended before your game began.*to start round 2")
        await event.do("kick", player=await id_of(event.server, "Ada"))
        await hears(event, ada, "Error: The organiser has removed you")
        assert await ada.exit_code() == 1


async def test_a_bot_plays_each_round_unasked_until_it_fails_to_qualify(server, env):
    event = await Event.make(server, [WINDOW | {"qualify": 1}, LIVE], ["Bo"])
    await event.do("start")
    race = await event.attempt("Bo", 1)
    await event.pass_time(3)
    await play(server, race, event["Bo"], 104)
    async with running(*RUSHDECK, "bot", link_to(event), "--speed", "0", env=env) as bot:
        await bot.says("Playing round 1")
        await event.pass_time(4)
        await bot.says("Waiting for round 1 to end")
        await event.do("end-round")
        await hears(event, bot, "You did not qualify in round 1")
        assert await bot.exit_code() == 0
    assert (await event.entries())[1]["rounds"][0]["points"] == 500


async def test_a_wrong_link_gets_one_line(server, env):
    code, _, err = await rushdeck("play", f"{server.url}/#/tournament/{'a' * 20}", env=env)
    assert (code, err) == (1, "Error: There is no tournament with that id.\n")


async def test_a_stranger_to_a_club_is_told_how_to_get_in(server, env):
    olga = await server.sign_up()
    club = await server.post("/clubs", olga, name="Owls")
    event = await Event.make(server, [LIVE], organiser=olga, club=club["id"])
    code, _, err = await rushdeck("play", link_to(event), env=env)
    assert (code, "club's members. Join the club by its invite link" in err) == (1, True)
