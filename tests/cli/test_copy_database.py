import contextlib
import sqlite3

import pytest

from rushdeck.infra.db import copy_to_postgresql as copying
from rushdeck.infra.db.migrate import migrate
from rushdeck.infra.db.server_lock import FileLock, hold_server_lock
from rushdeck.infra.db.url import parse_url
from rushdeck.rules import VARIANTS, commitment
from tests.support.clubs import found
from tests.support.cluster import VARIANT, query, stock
from tests.support.competition import play
from tests.support.deals import winning_lines
from tests.support.operating import invoke, one_line
from tests.support.server import running_server
from tests.support.tournaments import LIVE, WINDOW, Event


async def win(server, race, guest):
    """Whichever stocked deal the race has."""
    lines = {commitment(VARIANTS[VARIANT], s): line for s, line in winning_lines(VARIANT).items()}
    socket = await server.socket(race, guest)
    await socket.play(lines[race["commitment"]])


async def play_a_match(server, winner, loser):
    for guest in (winner, loser):
        race = await server.post("/matchmaking", guest, variant=VARIANT)
    await server.pass_time(3)
    await server.get(f"/races/{race['id']}/board", loser)
    await server.get(f"/races/{race['id']}/board", winner)
    await server.pass_time(67)
    await win(server, race, winner)
    await server.post(f"/races/{race['id']}/resign", loser)
    return race


async def play_a_day(server):
    """Return the players, and a race that is still running."""
    ada, bob = await server.sign_up("Ада"), await server.sign_up("O'Brien")
    await server.request("PUT", "/me/password", ada, json={"password": "correct horse"})
    races = [await play_a_match(server, ada, bob)]
    for guest in (ada, bob):
        races.append(await server.post(f"/daily/{VARIANT}/today/attempt", guest))
        await server.pass_time(70)
        await win(server, races[-1], guest)
    await server.pass_time(86_400)
    running = await server.race([bob])
    await (await server.socket(running, bob)).play(["d", "d"])
    return ada, bob, races, running


async def test_a_copy_serves_the_same_replays_and_boards_and_plays_on(
    sqlite_url, postgresql, start_server, monkeypatch
):
    monkeypatch.setattr(copying, "ROWS_PER_BATCH", 100)
    await stock(sqlite_url, copies=4)
    async with running_server(sqlite_url) as old:
        ada, bob, races, running = await play_a_day(old)
        paths = [f"/races/{race['id']}/replay" for race in races]
        paths += [f"/daily/{VARIANT}/2026-03-10{end}" for end in ("", "/leaderboard")]
        boards = ("fastest", "ratings", "week/2026-W11", "month/2026-03")
        paths += [f"/leaderboards/{VARIANT}/{board}" for board in boards]
        paths += [f"/players/{bob.id}{end}" for end in ("", "/races", f"/ratings/{VARIANT}")]
        paths += [f"/races/{running['id']}/board"]
        pest = await old.sign_up()
        lobby = await old.lobby([bob], seats=3, invite=[ada.id, pest.id], title="Copy")
        await old.post(f"/races/{lobby['id']}/decline", pest)
        await old.request("PUT", f"/me/blocks/{pest.id}", bob)
        paths += [f"/races/{lobby['id']}", "/me/inbox", "/me/blocks", "/me/rivals", "/results"]
        club = await found(old, bob, ada, pest)
        await old.request("DELETE", f"{club.path}/members/{pest.id}", bob)
        paths += [
            "/me/clubs",
            f"{club.path}/members",
            f"/leaderboards/{VARIANT}/fastest?club={club.id}",
        ]
        event = await Event.make(old, [WINDOW], organiser=bob, club=club.id)
        event.players["Ada"] = ada
        await event.join("Ada")
        await event.do("announcements", text="Good luck")
        await event.play_round(1, {"Ada": 1})
        paths += [event.path, f"{event.path}/standings", f"{club.path}/standings"]
        served = {path: await old.get(path, bob) for path in paths}
    assert served[f"/daily/{VARIANT}/2026-03-10/leaderboard"]["total"] == 2

    target = await postgresql.create_database()
    result = await invoke("copy-database", parse_url(sqlite_url).database, target)
    assert result.stdout.endswith(f"to {target}. Every row matches.\n"), result.output
    assert {line.split(":")[0] for line in result.stderr.splitlines()} == {"Copying", "Checking"}

    new = await start_server(target, clock=old.clock)
    assert {path: await new.get(path, bob) for path in paths} == served
    invitation = f"{club.path}?invite_code={club.code}"
    assert await new.refused("GET", invitation, pest) == (403, "forbidden")
    await new.post("/tokens", name=ada.name, password="correct horse")
    await new.post(f"/races/{running['id']}/moves", bob, n=3, move="d")
    await stock(target)  # These two take new ids, which must follow those copied.
    await play_a_match(new, bob, ada)


async def test_a_tournament_is_copied_in_mid_round_and_plays_on(
    sqlite_url, postgresql, start_server
):
    async with running_server(sqlite_url) as old:
        event = await Event.make(old, [LIVE, WINDOW, LIVE], ["Ada", "Bo"])
        voice = await old.sign_up()
        await old.request("PUT", f"{event.path}/commentators/{voice.id}", event.organiser)
        await event.do("announcements", text="Welcome")
        await event.play_round(1, {"Ada": 2, "Bo": 1})
        await event.do("start")
        race = await event.attempt("Bo", 2)
        await old.pass_time(4)
        await play(old, race, event["Bo"], 1)
        paths = [f"{event.path}{end}" for end in ("", "/standings", "/entrants", "/commentary")]
        served = {path: await old.get(path, voice) for path in paths}

    target = await postgresql.create_database()
    assert (await invoke("copy-database", sqlite_url, target)).exit_code == 0
    event.server = new = await start_server(target, clock=old.clock)
    assert {path: await new.get(path, voice) for path in paths} == served
    assert await new.refused("GET", f"/races/{race['id']}/replay") == (403, "sealed")
    await event.do("announcements", text="Moved")  # Its id must follow the one copied.
    await event.play_round(2, {"Ada": 2})
    await event.play_round(3, {"Bo": 1})
    assert await event.table() == [
        (1, "Ada", 2000, [1000, 1000, 0]),
        (2, "Bo", 2000, [500, 500, 1000]),
    ]


@pytest.fixture
async def source(sqlite_url):
    async with running_server(sqlite_url) as server:
        await server.race(await server.guests(2))
    return sqlite_url


async def test_a_target_with_players_is_left_alone_but_one_with_only_deals_will_do(
    source, postgresql_url
):
    await stock(postgresql_url)
    assert (await invoke("copy-database", source, postgresql_url)).exit_code == 0
    assert "already has players" in one_line(await invoke("copy-database", source, postgresql_url))
    assert await query(postgresql_url, "SELECT count(*) FROM seats") == [(2,)]


async def test_a_copy_that_differs_is_not_kept(source, postgresql_url):
    await query(
        postgresql_url,
        """CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN NEW.invited = NOT NEW.invited; RETURN NEW; END'""",
    )
    trigger = "CREATE TRIGGER t BEFORE INSERT ON seats FOR EACH ROW EXECUTE FUNCTION meddle()"
    await query(postgresql_url, trigger)
    result = await invoke("copy-database", source, postgresql_url)
    assert result.exit_code == 1
    assert result.output.endswith("The copy of seats differs, so nothing was kept.\n")
    assert await query(postgresql_url, "SELECT count(*) FROM players") == [(0,)]


@pytest.mark.parametrize(
    ("table", "change"),
    [
        ("players", "name = 'a' || char(0) || 'b'"),
        ("players", "created_at = 'yesterday'"),
        ("races", "day = 'yesterday'"),
        ("races", "capacity = 1 << 40"),
        ("seats", "player_id = 'nobody'"),
    ],
)
async def test_a_row_that_postgresql_cannot_hold_ends_the_copy(
    source, postgresql_url, table, change
):
    with contextlib.closing(sqlite3.connect(parse_url(source).database)) as file, file:
        file.execute(f"UPDATE {table} SET {change}")
    result = await invoke("copy-database", source, postgresql_url)
    assert result.exit_code == 1
    assert result.output.splitlines()[-1].startswith(f"Error: The copy of {table} failed: ")
    assert await query(postgresql_url, "SELECT count(*) FROM players") == [(0,)]


async def test_a_database_that_is_being_served_is_not_copied(source, postgresql_url, monkeypatch):
    monkeypatch.setattr(FileLock, "timeout_s", 0)
    async with hold_server_lock(parse_url(source)):
        assert "Stop it" in one_line(await invoke("copy-database", source, postgresql_url))


async def test_a_wrong_source_gets_one_line(sqlite_url, postgresql_url, tmp_path):
    await migrate(parse_url(f"sqlite:///{tmp_path}/old.db"), "0001")
    (tmp_path / "empty.db").touch()
    for name, cause in [
        ("typo.db", "no database at"),
        ("empty.db", "not a Rushdeck database"),
        ("old.db", "rushdeck migrate"),
    ]:
        assert cause in one_line(await invoke("copy-database", tmp_path / name, postgresql_url))
    assert not (tmp_path / "typo.db").exists()
    assert "in that order" in one_line(await invoke("copy-database", postgresql_url, sqlite_url))
