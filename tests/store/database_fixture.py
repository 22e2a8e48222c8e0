"""`python -m tests.store.database_fixture`: keep a database of today's schema, and its answers."""

import asyncio
import contextlib
import gzip
import json
import sqlite3
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from rushdeck.service.service import create_admin
from tests.support import competition
from tests.support.api import Guest
from tests.support.competition import BOARDS, DAILY, DAY_S, VARIANT, attempt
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


def _paths(database):
    yield from ("/me", "/me/tokens", "/races", DAILY, *(f"{DAILY}/{day}" for day in DAYS))
    for choice in ("", "?flagged=false", "?bots=true"):
        yield from (path + choice for path in BOARD_PATHS)
    for race_id, status in database.execute("SELECT id, status FROM races"):
        yield f"/races/{race_id}{'/replay' if status == 'finished' else ''}"
    for (race_id,) in database.execute("SELECT race_id FROM analyses"):
        yield f"/races/{race_id}/analysis"
    for (player_id,) in database.execute("SELECT id FROM players WHERE name IN ('Ada', 'Zoë 王')"):
        yield from (f"/players/{player_id}{part}" for part in ("", "/races", f"/ratings/{VARIANT}"))


async def _make(path):
    async with running_server(f"sqlite:///{path}") as server:
        with contextlib.closing(sqlite3.connect(path)) as database:
            [(schema,)] = database.execute("SELECT version_num FROM alembic_version")
            if (FOLDER / f"{schema}.db.gz").exists():
                sys.exit(f"Schema {schema} has its database already.")
            record = await _fill(server)
            ada = Guest(**record["player"])
            paths = [*_paths(database), f"/races/{record['running_race']}/board"]
            record["answers"] = {path: await server.get(path, ada) for path in paths}
            database.execute("VACUUM INTO ?", [f"{path}.kept"])
    contents = {"db": Path(f"{path}.kept").read_bytes(), "json": json.dumps(record).encode()}
    for kind, content in contents.items():
        (FOLDER / f"{schema}.{kind}.gz").write_bytes(gzip.compress(content, mtime=0))
    print(f"Kept schema {schema}, with {len(paths)} answers, in {FOLDER}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(_make(Path(folder, "rushdeck.db")))
