import asyncio

import pytest
from click.testing import CliRunner

from rushdeck.cli import main
from tests.cli.running import running
from tests.support.process import RUSHDECK
from tests.support.proxy import Proxy

LINK = r"is in \S+/race/(\S+)\n"


@pytest.fixture
async def ada(sqlite_server):
    return await sqlite_server.sign_up("Ada")


@pytest.fixture
def settings(sqlite_server, ada, tmp_path):
    return {
        "RUSHDECK_SERVER": sqlite_server.url,
        "RUSHDECK_TOKEN": ada.token,
        "RUSHDECK_CONFIG_DIR": str(tmp_path / "config"),
    }


@pytest.fixture
def play(settings):
    return lambda *arguments, **env: running(*RUSHDECK, "play", *arguments, env=settings | env)


@pytest.fixture
def refused(settings):
    """For commands that fail before they read the keyboard, and so need no process."""

    async def invoke(*arguments):
        result = await asyncio.to_thread(
            CliRunner().invoke, main, ["play", *arguments], env=settings, catch_exceptions=False
        )
        return result.exit_code, result.stderr.splitlines()[-1]

    return invoke


async def test_a_challenge_waits_and_a_link_accepts_it(sqlite_server, play):
    bo = await sqlite_server.sign_up("Bo Straße")
    async with play("--challenge", " bo  STRASSE", "--challenge", "Bo Straße") as challenger:
        await challenger.says("Waiting for Bo Straße to accept")
        link = (await challenger.says(r"Link: (\S+)"))[1]
        async with play(link, RUSHDECK_TOKEN=bo.token) as invited:
            await challenger.says("Starting in")
            await sqlite_server.pass_time(3)
            for player in (challenger, invited):
                player.type("resign")
            assert [await challenger.exit_code(), await invited.exit_code()] == [0, 0]


async def test_each_who_declines_is_named_and_the_last_ends_the_wait(sqlite_server, play, ada):
    bo, cy = await sqlite_server.sign_up("Bo, Jr"), await sqlite_server.sign_up("[b]Cy")
    async with play(RUSHDECK_CHALLENGE="Bo, Jr\n[b]Cy") as challenger:
        await challenger.says(r"Waiting for Bo, Jr and \[b\]Cy to accept")
        race_id = (await challenger.says(LINK))[1]
        await sqlite_server.post(f"/races/{race_id}/decline", bo)
        await challenger.says("Bo, Jr declined. Type start")
        await sqlite_server.post(f"/races/{race_id}/decline", cy)
        assert await challenger.exit_code() == 1
    assert challenger.output.endswith("Error: [b]Cy declined.\n")
    assert (await sqlite_server.get("/me/inbox", ada))["races"] == []


async def test_a_second_run_does_not_invite_again_and_quitting_withdraws(sqlite_server, play):
    bo = await sqlite_server.sign_up("Bo")
    async with play("--challenge", "Bo") as first:
        await first.says("Waiting for Bo")
        async with play("--challenge", "bo", "--variant", "Double Gold Rush") as second:
            await second.says("Waiting for Bo")
            assert await first.exit_code() == 1
            assert len((await sqlite_server.get("/me/inbox", bo))["races"]) == 1
            second.type("quit")
            assert await second.exit_code() == 0
    assert (await sqlite_server.get("/me/inbox", bo))["races"] == []


@pytest.mark.parametrize(
    ("act", "body", "news"),
    [("kick", {"seat": 1}, "The host removed you"), ("cancel", {}, "The host cancelled")],
)
async def test_challenging_a_challenger_accepts_and_a_withdrawal_is_explained(
    sqlite_server, play, ada, act, body, news
):
    bo = await sqlite_server.sign_up("Bo")
    race = await sqlite_server.lobby([bo], seats=2, invite=[ada.id])
    async with play("--challenge", "Bo", "--variant", race["variant"]) as player:
        await player.says(f"2 of 2 seats taken.*{race['id']}")
        await sqlite_server.post(f"/races/{race['id']}/{act}", bo, **body)
        assert await player.exit_code() == 1
    assert f"Error: {news}" in player.output


async def test_a_challenge_that_cannot_be_made_gets_its_cause(sqlite_server, refused, ada):
    _, shy, cross = [await sqlite_server.sign_up(name) for name in ("Bob", "Bobbie", "Cross")]
    await sqlite_server.request("PATCH", "/me", shy, json={"invitations_from": "rivals"})
    await sqlite_server.request("PUT", f"/me/blocks/{ada.id}", cross)
    for arguments, code, cause in [
        (["Nobody"], 1, 'There is no player called "Nobody".'),
        (["bo"], 1, 'no player called "bo". Did you mean Bob or Bobbie?'),
        (["\x1b[2J\udcff"], 1, 'no player called "\ufffd[2J\ufffd"'),
        (["x" * 100_000], 1, "no player called"),
        (["easy bot"], 1, "use --against easy"),
        (["ada"], 1, "You cannot invite yourself."),
        (["Bobbie"], 1, "Bobbie takes no invitations from strangers."),
        (["Bob", "--challenge", "Cross"], 1, "Cross has blocked you."),
        (["Bob", "--variant", "spider"], 1, "There is no game 'spider'"),
        ([" "], 2, "needs a player's name"),
        (["Bob", "--seats", "1"], 2, "--seats must count"),
        (["Bob", "--match"], 2, "--match and --challenge cannot be used together"),
    ]:
        found_code, line = await refused("--challenge", *arguments)
        assert (found_code, cause in line) == (code, True), line
    assert (await sqlite_server.get("/me/inbox", ada))["races"] == []


async def test_an_invitation_opened_as_another_player_says_whose_it_is(sqlite_server, refused):
    bo, cy = await sqlite_server.sign_up("Bo"), await sqlite_server.sign_up("Cy")
    race = await sqlite_server.lobby([bo], seats=2, invite=[cy.id])
    code, line = await refused(race["id"])
    assert (code, "If you are Cy, give that --name" in line) == (1, True)


async def test_a_rival_who_walked_away_is_named_and_can_be_claimed(sqlite_server, play, ada):
    race = await sqlite_server.race([ada, await sqlite_server.sign_up("Bo")])
    async with (
        Proxy(sqlite_server.url) as proxy,
        play(race["id"], RUSHDECK_SERVER=proxy.url) as player,
    ):
        player.type("resign")
        await player.says(r"Bo is away. You can claim in \d:\d\d")
        player.type("claim")
        await player.says("Nobody has been away long enough")
        await sqlite_server.pass_time(120)
        proxy.cut()  # A new socket tells the player the test's clock.
        await player.says("Bo has walked away. Type claim")
        player.type("claim")
        assert await player.exit_code() == 0
    assert (await sqlite_server.get(f"/races/{race['id']}"))["seats"][1]["ended_by"] == "claim"
