"""Keeps an SQLite and a PostgreSQL database of today's schema, each with the server's answers.

Run it as `python -m tests.release.database_fixture`. It never replaces one that is kept.
"""

import asyncio
import contextlib
import gzip
import json
import sqlite3
import tempfile
from dataclasses import asdict
from pathlib import Path

from sqlalchemy import text

from rushdeck.app.wiring import create_admin
from tests.support import competition
from tests.support.api import Guest
from tests.support.competition import BOARDS, DAILY, DAY_S, VARIANT, attempt
from tests.support.postgresql import Postgresql
from tests.support.scenes import PASSWORD
from tests.support.server import running_server
from tests.support.vectors import DATA, line_ending_in

FOLDER = DATA / "databases"
DAYS = ("2026-03-10", "2026-03-11")
BOARD_PATHS = [
    *(f"{DAILY}/{day}/leaderboard" for day in DAYS),
    *(f"{BOARDS}/{board}" for board in ("week/2026-W11", "month/2026-03", "fastest", "ratings")),
]


async def _play_dailies(server, ada, zoe):
    admin = create_admin(server.db, server.clock)
    robot = await server.sign_up("Robot", bot=True)
    hasty, banned, gone = [await server.sign_up(name) for name in ("Hasty", "Banned", "Gone")]
    await attempt(server, ada, cards=104, seconds=400)
    await attempt(server, hasty, cards=104, seconds=2)
    for cards, who in enumerate((zoe, robot, banned, gone), 1):
        await attempt(server, who, cards)
    await server.pass_time(DAY_S)
    await attempt(server, zoe, cards=3)
    await admin.set_struck((await attempt(server, hasty, cards=5))["id"], None, True)
    await admin.set_banned(await admin.find(banned.id), True)
    assert (await server.request("DELETE", "/me", gone)).is_success
    await server.pass_time(DAY_S)


async def _play_friendlies(server, ada, zoe):
    seed, line = line_ending_in("lost")
    race = await server.race([ada, zoe], seed=seed, listed=True, open=True, time_limit_s=60)
    await server.pass_time(20)
    await (await server.socket(race, ada)).play(line)
    await server.pass_time(40)
    while (await server.get(f"/races/{race['id']}/analysis"))["status"] != "done":
        await asyncio.sleep(0.5)
    haunted = await server.post(
        "/races", zoe, variant=race["variant"], ghost={"race_id": race["id"], "seat": 0}, seats=3
    )
    path = f"/races/{haunted['id']}"
    await server.post(f"{path}/bots", zoe, strength="easy")
    await server.post(f"{path}/ready", zoe)
    while not all(seat["n"] for seat in (await server.get(path))["seats"][1:]):
        await server.pass_time(1)
        await asyncio.sleep(0.5)
    await server.pass_time(haunted["time_limit_s"])


async def _fill(server):
    await competition.stock(server)
    ada, zoe = await server.sign_up("Ada"), await server.sign_up("Zoë 王")
    assert (
        await server.request("PUT", "/me/password", ada, json={"password": PASSWORD})
    ).is_success
    await _play_dailies(server, ada, zoe)
    await competition.establish(server, [ada, zoe])
    await _play_friendlies(server, ada, zoe)
    await server.lobby([zoe], seats=2, listed=True)
    running = await server.race([ada, zoe])
    await (await server.socket(running, ada)).play(["d", "d"])
    return {
        "now_ms": server.clock.now(),
        "player": asdict(ada),
        "password": PASSWORD,
        "running_race": running["id"],
    }


def _paths(conn):
    yield from ("/me", "/me/tokens", "/races", DAILY, *(f"{DAILY}/{day}" for day in DAYS))
    for choice in ("", "?flagged=false", "?bots=true"):
        yield from (path + choice for path in BOARD_PATHS)
    for race_id, status in conn.execute(text("SELECT id, status FROM races")):
        yield f"/races/{race_id}{'/replay' if status == 'finished' else ''}"
    for race_id in conn.scalars(text("SELECT race_id FROM analyses")):
        yield f"/races/{race_id}/analysis"
    for player_id in conn.scalars(text("SELECT id FROM players WHERE name IN ('Ada', 'Zoë 王')")):
        yield from (f"/players/{player_id}{part}" for part in ("", "/races", f"/ratings/{VARIANT}"))


async def _keep(url, database_suffix, answers_suffix, copy_database):
    """The database is copied while the server runs, as a backup would be."""
    async with running_server(url) as server:
        query = text("SELECT version_num FROM alembic_version")
        schema = await server.db.read(lambda conn: conn.scalar(query))
        database, answers = (FOLDER / f"{schema}.{s}.gz" for s in (database_suffix, answers_suffix))
        if database.exists():
            print(f"{database.name} is kept already.")
            return
        record = await _fill(server)
        ada = Guest(**record["player"])
        paths = await server.db.read(lambda conn: list(_paths(conn)))
        paths.append(f"/races/{record['running_race']}/board")
        record["answers"] = {path: await server.get(path, ada) for path in paths}
        content = await asyncio.to_thread(copy_database)
    answers.write_bytes(gzip.compress(json.dumps(record).encode(), mtime=0))
    database.write_bytes(gzip.compress(content, mtime=0))
    print(f"Kept {database.name}, with {len(paths)} answers, in {FOLDER}")


def _copy_sqlite(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("VACUUM INTO ?", [f"{path}.kept"])
    return Path(f"{path}.kept").read_bytes()


async def _keep_both():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rushdeck.db")
        await _keep(f"sqlite:///{path}", "db", "json", lambda: _copy_sqlite(path))
    with Postgresql() as postgresql:
        url = await postgresql.create_database()
        await _keep(url, "postgresql.sql", "postgresql.json", lambda: postgresql.dump(url))


if __name__ == "__main__":
    asyncio.run(_keep_both())
