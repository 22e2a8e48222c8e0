"""The database that every run starts from: migrated, with players and a pool of proven deals."""

import asyncio
import contextlib
import sqlite3
import tempfile
from functools import cache
from random import Random
from typing import NamedTuple

from rushdeck.app.wiring import Services
from rushdeck.infra.db.connect import open_database
from rushdeck.protocol import Credentials, NewPlayer
from tests.support.deals import stock_pool
from tests.support.server import ManualClock
from tests.support.vectors import VARIANT_IDS

NAMES = ("ann", "bob", "cy", "dee")


class Template(NamedTuple):
    image: bytes
    players: list[Credentials]


@cache
def template():
    with tempfile.TemporaryDirectory() as folder:
        with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
            players = runner.run(_fill(f"sqlite:///{folder}/template.db"))
        with contextlib.closing(sqlite3.connect(f"{folder}/template.db")) as file:
            file.execute("PRAGMA journal_mode = DELETE")  # Memory has no write-ahead log.
            return Template(file.serialize(), players)


async def _fill(url):
    async with contextlib.aclosing(await open_database(url)) as db:
        services = Services(db, clock=ManualClock(), random=Random(0), pool_size=0)
        for variant in VARIANT_IDS:
            await stock_pool(db, variant)
        return [await services.players.sign_up(NewPlayer(name=name), "here") for name in NAMES]
