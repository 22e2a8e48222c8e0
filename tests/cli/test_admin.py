"""The commands open the database for themselves, beside a server that is running."""

import asyncio
import json
from datetime import UTC, datetime

import click
import pytest
from click.testing import CliRunner
from sqlalchemy import delete, update

from rushdeck.cli import main
from rushdeck.cli.admin import admin as admin_group
from rushdeck.features.leaderboards.tables import leaderboard_rows
from rushdeck.features.races.tables import events, seats
from rushdeck.features.tournaments.tables import entrants, games
from tests.features.accounts.test_external_users import user
from tests.support.competition import DAILY, attempt, duel, names, stock
from tests.support.moderation import new_moderator, plant_evidence
from tests.support.scenes import service_key
from tests.support.server import ManualClock
from tests.support.tournaments import LIVE, WINDOW, Event


@pytest.fixture
async def server(database_url, start_server):
    """Its clock begins at the real time, which the commands go by."""
    running = await start_server(database_url, clock=ManualClock(datetime.now(UTC)))
    await stock(running)
    return running


@pytest.fixture
def admin(database_url):
    async def invoke(*arguments, exit_code=0):
        environment = {"RUSHDECK_DATABASE_URL": database_url}
        done = await asyncio.to_thread(
            CliRunner().invoke, main, ["admin", *arguments], env=environment, catch_exceptions=False
        )
        assert done.exit_code == exit_code, done.output
        return done

    return invoke


def board_of(race):
    return f"{DAILY}/{race['day']}/leaderboard"


async def test_a_struck_result_leaves_the_boards_and_can_come_back(server, admin):
    ada = await server.sign_up("Ada")
    race = await attempt(server, ada, cards=1)
    assert f"Struck the result of Ada ({ada.id})" in (await admin("strike", race["id"])).output
    assert await names(server, board_of(race)) == []
    await admin("unstrike", f"{server.url}/#/race/{race['id']}")
    assert await names(server, board_of(race)) == ["Ada"]


async def test_a_strike_asks_which_seat_of_several(server, admin):
    race = await duel(server, await server.sign_up("Ada"), await server.sign_up("Bob"))
    assert "0 is Ada, 1 is Bob" in (await admin("strike", race["id"], exit_code=1)).stderr
    assert "ratings changed: 1." in (await admin("strike", race["id"], "1")).output
    review = f"{server.url}/#/moderation/result/{race['id']}/1"
    assert "Restored the result of Bob" in (await admin("unstrike", review)).output


async def test_a_ban_says_what_it_replaces_and_an_unban_when_there_was_none(server, admin):
    await server.sign_up("Ada")
    assert "was not banned" in (await admin("unban", "Ada")).stderr
    assert (await admin("ban", "Ada", "--reason", "A script.")).stderr == ""
    shortened = await admin("ban", "Ada", "--days", "1")
    assert shortened.stderr == "This replaces their ban for good. A script.\n"
    assert (await admin("unban", "Ada")).stderr == ""


async def test_a_ban_locks_a_player_out_until_it_is_lifted(server, admin):
    ada, bob = await server.sign_up("Ada"), await server.sign_up()
    socket = await server.socket(running := await server.race([ada, bob]), ada)
    await server.request("PUT", "/me/password", ada, json={"password": "correct horse"})
    race = await attempt(server, ada, seconds=0)

    await admin("ban", "ada")
    await server.pass_time(0)
    assert await socket.close_code() == 4401
    assert await server.refused("GET", "/me", ada) == (403, "banned")
    credentials = {"name": "Ada", "password": "correct horse"}
    assert await server.refused("POST", "/tokens", json=credentials) == (403, "banned")
    assert (await server.get(f"/races/{running['id']}"))["seats"][0]["status"] == "resigned"
    assert await names(server, board_of(race)) == []

    await admin("unban", ada.id)
    await server.get("/me", ada)
    assert await names(server, board_of(race)) == ["Ada"]


async def test_a_player_is_renamed_and_given_a_new_password(server, admin):
    rude, _ = await server.sign_up("Rude"), await server.sign_up("Bob")
    assert "already plays as BOB" in (await admin("rename", "Rude", "BOB", exit_code=1)).stderr
    assert "No player has" in (await admin("rename", "Nobody", "Polite", exit_code=1)).stderr
    await admin("rename", "Rude", "Polite")

    password = (await admin("reset-password", "Polite")).stdout.strip()
    assert await server.refused("GET", "/me", rude) == (401, "unauthorized")
    assert (await server.post("/tokens", name="Polite", password=password))["player"][
        "id"
    ] == rude.id


async def test_a_rebuild_says_what_it_mended_and_fails_on_a_damaged_log(server, admin):
    race = await attempt(server, await server.sign_up("Ada"))
    await server.db.write(lambda conn: conn.execute(delete(leaderboard_rows)).close())
    assert "Players on boards: 1 checked, 1 mended." in (await admin("rebuild")).output
    assert await names(server, board_of(race)) == ["Ada"]

    await server.db.write(lambda conn: conn.execute(delete(events)).close())
    assert race["id"] in (await admin("rebuild", exit_code=1)).stderr


async def test_a_rebuild_makes_a_tournaments_standings_again_from_the_log(server, admin):
    event = await Event.make(server, [WINDOW, LIVE], ["Ada", "Bo"])
    await event.play_round(1, {"Ada": 2, "Bo": 1})
    await event.play_round(2, {"Ada": 3, "Bo": 3})
    right = await event.entries()

    def damage(conn):
        conn.execute(update(seats).values(foundation=50))
        conn.execute(update(games).values(points=7))
        conn.execute(update(entrants).values(points=9))

    await server.db.write(damage)
    assert await event.entries() != right
    assert "Tournaments: 1 checked, 1 mended." in (await admin("rebuild")).output
    assert await event.entries() == right
    assert "Tournaments: 1 checked, 0 mended." in (await admin("rebuild")).output


async def test_every_command_that_changes_something_is_in_the_audit_log(server, admin, tmp_path):
    mod, race = await new_moderator(server), await attempt(server, await server.sign_up("Ada"))
    (tmp_path / "words").write_text("turnip")
    await user(server, await service_key(server, "forum"), name="Pupil")
    assert "needs a password" in (await admin("grant", "Ada", exit_code=1)).stderr
    commands = [
        ("strike", race["id"], "--reason", "A script."),
        ("unstrike", race["id"]),
        ("ban", "Ada", "--reason", "Rude.", "--days", "7"),
        ("unban", "Ada"),
        ("reset-password", "Ada"),
        ("grant", "Ada"),
        ("revoke", "Ada"),
        ("rename", "Ada", "Eve"),
        ("blocklist", str(tmp_path / "words")),
        ("rebuild",),
        ("prune",),
        ("create-service-key", "school"),
        ("sign-out-service", "forum"),
        ("revoke-service-key", "school"),
    ]
    only_look = {"status", "players", "show", "log", "list-service-keys"}
    assert {name for name, *_ in commands} | only_look == set(admin_group.commands)
    for command in [*commands, ("prune", "--dry-run"), ("blocklist",), ("status",)]:
        await admin(*command)

    log = json.loads((await admin("log", "--json")).stdout)
    assert log == await server.get("/moderation/log", mod)
    entries = log["actions"][-3::-1]
    assert [e["action"].replace("_", "-") for e in entries] == [name for name, *_ in commands]
    assert {(e["source"], e["moderator"]) for e in entries} == {("shell", None)}
    strike, _, ban, *_ = entries
    length = datetime.fromisoformat(ban["ends_at"]) - datetime.fromisoformat(ban["at"])
    assert (strike["reason"], ban["reason"], length.days) == ("A script.", "Rude.", 7)


async def test_the_shell_shows_what_the_console_does(server, admin):
    mod, eve = await new_moderator(server, "Mo"), await server.sign_up("[b]Eve")
    race = await attempt(server, eve, cards=1)
    await plant_evidence(server, race)
    await server.post("/reports", mod, player=eve.id, reason="Markup in a name.")
    await admin("ban", eve.id, "--reason", "A script.")

    async def as_json(*command):
        return json.loads((await admin(*command, "--json")).stdout)

    status, overview = await as_json("status"), await server.get("/moderation/overview", mod)
    assert status | {"variants": None} == overview | {"variants": None}  # Midnight may part them.
    assert await as_json("players") == await server.get("/moderation/players", mod)
    shown = await as_json("show", "[b]eve")
    assert shown.items() >= (await server.get(f"/moderation/players/{eve.id}", mod)).items()
    assert [len(shown[part]) for part in ("results", "evidence", "actions")] == [1, 1, 1]

    assert "2, of whom 1 banned" in (await admin("status")).stdout
    banned = (await admin("players", "--only", "banned")).stdout
    assert (f"{eve.id}  [b]Eve" in banned, mod.id in banned) == (True, False)
    cursor = (await admin("players", "--limit", "1")).stderr.split()[-1]
    assert len((await as_json("players", "--cursor", cursor))["players"]) == 1
    text = (await admin("show", eve.id)).stdout
    assert all(part in text for part in (race["id"], "for good. A script.", "The pauses were"))
    assert " \n" not in text


async def test_the_log_keeps_a_races_id_whole_on_a_narrow_terminal(server, admin, monkeypatch):
    race = await attempt(server, await server.sign_up("W" * 24), cards=1)
    await server.post(f"/moderation/replays/{race['id']}", await new_moderator(server, "M" * 24))
    await admin("strike", race["id"], "--reason", "A script. " * 20)
    for name, value in (("TTY_COMPATIBLE", "1"), ("TERM", "xterm"), ("COLUMNS", "80")):
        monkeypatch.setenv(name, value)
    text = click.unstyle((await admin("log")).stdout)
    assert (text.count(race["id"]), max(map(len, text.splitlines()))) == (2, 80)


def test_a_mistyped_path_makes_no_database(tmp_path):
    url = f"sqlite:///{tmp_path}/typo.db"
    done = CliRunner().invoke(main, ["admin", "rebuild", "--database-url", url])
    assert (done.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "There is no database at" in done.stderr
