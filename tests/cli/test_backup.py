import contextlib
import sqlite3
import stat
from pathlib import Path

import pytest

from rushdeck.infra.runtime.clock import Clock
from tests.support.cluster import Crowd
from tests.support.operating import invoke, one_line


def path_of(sqlite_url):
    return Path(sqlite_url.removeprefix("sqlite:///"))


async def test_a_backup_taken_under_load_restores_whole(
    sqlite_url, fork_server, start_server, tmp_path
):
    live = await fork_server(sqlite_url, "--no-rate-limits")
    finished = Crowd([live])
    await finished.add_race(seats=2)
    async with finished.playing():
        pass
    crowd = Crowd([live])
    for _ in range(3):
        await crowd.add_race(seats=3)

    async with crowd.playing():
        acked = {racer: list(racer.acks) for racer in crowd.racers}
        result = await invoke("backup", tmp_path / "backup.db", "--database-url", sqlite_url)
        assert result.exit_code == 0, result.output
    await crowd.check(live)
    assert not any(racer.rejections for racer in crowd.racers)

    restored = await start_server(f"sqlite:///{tmp_path}/backup.db", clock=Clock())
    await finished.check(restored)
    for racer, acks in acked.items():
        socket = await restored.socket(racer.race, racer.guest)
        stored = socket.state["n"]
        assert len(acks) <= stored < len(racer.line)
        assert socket.state["board"] == racer.acks[stored - 1]["board"]
        assert (await socket.play(racer.line))[:stored] == racer.acks[:stored]


async def test_a_backup_is_one_private_file_and_a_folder_gets_a_dated_name(sqlite_url, tmp_path):
    folder = tmp_path / "it's 100% safe?"
    folder.mkdir()
    result = await invoke("backup", folder, "--database-url", sqlite_url)
    (made,) = folder.iterdir()
    assert made.match("rushdeck-2*T*Z.db")
    assert str(made) in result.output
    assert stat.S_IMODE(made.stat().st_mode) == 0o600


async def test_a_file_is_replaced_only_when_asked(sqlite_url, tmp_path):
    (target := tmp_path / "backup.db").write_text("Yesterday's")
    assert "--overwrite" in one_line(await invoke("backup", target, "--database-url", sqlite_url))
    assert target.read_text() == "Yesterday's"
    await invoke("backup", target, "--database-url", sqlite_url, "--overwrite")
    assert target.read_bytes().startswith(b"SQLite format 3")


@pytest.mark.parametrize(
    ("url", "target", "cause"),
    [
        ("postgresql://ada:hunter2@127.0.0.1/x", "new.db", "pg_dump"),
        ("sqlite:///typo.db", "new.db", "no database at"),
        ("sqlite:///notes.txt", "new.db", "not a database"),
        ("sqlite:///other.db", "new.db", "not a Rushdeck database"),
        ("sqlite:///damaged.db", "notes.txt", "malformed"),
        ("sqlite:///rushdeck.db", "missing/new.db", "does not exist"),
        ("sqlite:///rushdeck.db", "missing/", "does not exist"),
        ("sqlite:///rushdeck.db", "./rushdeck.db", "the database itself"),
        ("sqlite:///rushdeck.db", "rushdeck.db-wal", "the database itself"),
        ("sqlite:///rushdeck.db", "other.db", "in use"),
    ],
)
async def test_a_backup_that_cannot_be_made_changes_nothing(
    sqlite_url, tmp_path, monkeypatch, url, target, cause
):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text("These are somebody's notes. " * 100)
    whole = path_of(sqlite_url).read_bytes()
    Path("damaged.db").write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\xff"))

    def files():
        return {path: path.read_bytes() for path in tmp_path.iterdir() if "-shm" not in path.name}

    with contextlib.closing(sqlite3.connect("other.db")) as other:
        other.executescript("PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)")
        before = files()
        result = await invoke("backup", target, "--database-url", url, "--overwrite")
        assert cause in one_line(result)
        assert files() == before
