"""A disk that fills, and a database that is read-only, corrupt or from a newer version."""

import contextlib
import os
import sqlite3
import subprocess
from pathlib import Path

import asyncpg
import psutil
import pytest
from click.testing import CliRunner

from rushdeck.cli import main
from tests.support.forked import fork_server as fork_server
from tests.support.limits import refusal_of
from tests.support.process import RUSHDECK, clean_environment
from tests.support.server import running_server


def path_of(sqlite_url):
    return Path(sqlite_url.removeprefix("sqlite:///"))


def run_sql(path, statement):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def in_this_process(arguments):
    ended = CliRunner().invoke(main, arguments, catch_exceptions=False)
    return ended.exit_code, ended.stdout, ended.stderr


def bound_by_permissions(arguments):
    """File modes do not bind root, unless it gives that up."""
    wrapper = ("setpriv", "--bounding-set=-dac_override") if os.getuid() == 0 else ()
    ended = subprocess.run(
        [*wrapper, *RUSHDECK, *arguments],
        env=clean_environment(),
        capture_output=True,
        text=True,
        timeout=60,
    )
    return ended.returncode, ended.stdout, ended.stderr


def failure_to_serve(path, run=in_this_process):
    """The one line that `serve` ends with. It must leave the file as it was."""
    before = path.read_bytes()
    code, out, errors = run(["serve", "--port", "0", "--database-url", f"sqlite:///{path}"])
    assert (code, out) == (1, "")
    assert path.read_bytes() == before
    (line,) = errors.splitlines()
    assert str(path) in line
    return line


def test_serve_refuses_a_file_that_is_no_database(tmp_path):
    (path := tmp_path / "notes.db").write_text("Buy milk.\n" * 100)
    assert "not a database" in failure_to_serve(path)


def test_serve_refuses_a_database_that_is_cut_short(sqlite_url):
    os.truncate(path_of(sqlite_url), 20_000)
    assert "malformed" in failure_to_serve(path_of(sqlite_url))


def test_serve_refuses_a_database_from_a_newer_version(sqlite_url):
    run_sql(path_of(sqlite_url), "UPDATE alembic_version SET version_num = '9999'")
    assert "a newer Rushdeck" in failure_to_serve(path_of(sqlite_url))


@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o777), (0o666, 0o555)])
def test_serve_refuses_a_read_only_file_or_folder(sqlite_url, file_mode, folder_mode):
    path = path_of(sqlite_url)
    path.chmod(file_mode)
    path.parent.chmod(folder_mode)
    try:
        assert "readonly" in failure_to_serve(path, bound_by_permissions).replace("-", "")
    finally:
        path.parent.chmod(0o700)


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="Needs Linux's prlimit.")
async def test_when_the_disk_takes_no_more_every_ack_was_stored(sqlite_url, fork_server):
    server = await fork_server(sqlite_url)
    (player,) = await server.guests(1)
    race = await server.race([player])
    socket = await server.socket(race, player)
    room = Path(f"{path_of(sqlite_url)}-wal").stat().st_size + 60_000
    psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, (room, room))
    acked = 0
    while (answer := await socket.move(acked + 1, "d"))["type"] == "ack":
        acked += 1
    assert acked > 0
    assert (answer["code"], answer["state_n"]) == ("unavailable", acked)
    response = await server.request("POST", "/players", json={"name": "Ada"})
    assert refusal_of(response) == (503, "unavailable", 1)
    assert "disk I/O error" in server.output
    await server.kill()
    assert run_sql(path_of(sqlite_url), "PRAGMA integrity_check") == [("ok",)]
    assert run_sql(path_of(sqlite_url), "SELECT count(*) FROM events") == [(acked,)]


async def set_on_the_writer(server, pragma):
    await server.db.write(lambda conn: conn.connection.driver_connection.execute(pragma).close())


async def test_a_full_database_refuses_moves_and_takes_them_once_there_is_room(
    sqlite_server, caplog
):
    server = sqlite_server
    players = await server.guests(8)
    race = await server.race(players)
    await set_on_the_writer(server, "PRAGMA max_page_count = 1")  # As many as there are now.
    for player in players:
        socket = await server.socket(race, player)
        for n in range(1, 61):
            await socket.send("move", n=n, move="d")
        answers = [await socket.next("ack", "rejected") for _ in range(60)]
        if (acked := sum(answer["type"] == "ack" for answer in answers)) < 60:
            break
    assert answers[acked]["code"] == "unavailable"
    assert "database or disk is full" in caplog.text
    assert (await socket.hello(player))["n"] == acked
    await set_on_the_writer(server, "PRAGMA max_page_count = 1000000")
    await socket.play(["d"] * (60 - acked), first=acked + 1)


async def test_a_read_only_postgresql_is_not_ready_and_the_log_says_why(
    postgresql_url, start_server, caplog
):
    """As a standby is."""
    admin = await asyncpg.connect(postgresql_url)
    name = postgresql_url.rpartition("/")[2]
    await admin.execute(f'ALTER DATABASE "{name}" SET default_transaction_read_only = on')
    await admin.close()
    server = await start_server(postgresql_url)
    response = await server.request("POST", "/players", json={"name": "Ada"})
    assert refusal_of(response) == (503, "unavailable", 1)
    assert (await server.http.get("/readyz")).status_code == 503
    assert "read-only" in caplog.text
    assert (await server.get("/races"))["races"] == []


async def test_a_damaged_log_is_an_error_that_spares_other_requests(
    sqlite_url, start_server, caplog
):
    async with running_server(sqlite_url) as server:
        (player,) = await server.guests(1)
        race = await server.race([player])
        await server.post(f"/races/{race['id']}/moves", player, n=1, move="d")
    path = path_of(sqlite_url)
    [(page,)] = run_sql(path, "SELECT rootpage FROM sqlite_master WHERE name = 'events'")
    [(page_size,)] = run_sql(path, "PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * page_size)
        file.write(b"\xff" * page_size)
    server = await start_server(sqlite_url)
    move = {"n": 2, "move": "d"}
    response = await server.request("POST", f"/races/{race['id']}/moves", player, json=move)
    assert refusal_of(response) == (503, "unavailable", 1)
    assert "malformed" in caplog.text
    assert (await server.get(f"/races/{race['id']}"))["seats"][0]["n"] == 1
