"""Real SQLite in memory, which every simulated process reaches over an unreliable connection."""

import asyncio
import contextlib
from functools import cache
from typing import NamedTuple

from sqlalchemy import make_url

from rushdeck.infra.db.database import Database
from rushdeck.infra.db.sqlite import sqlite_engine
from tests.simulation.template import template

URL = make_url("sqlite://")
_FACTS = """
    SELECT races.id, races.status, races.kind != 'daily' OR dailies.unsealed,
           number, n, rank, CASE seats.kind WHEN 'player' THEN player_id END
    FROM races JOIN seats ON race_id = races.id
    LEFT JOIN dailies ON dailies.variant = races.variant AND dailies.day = races.day
"""


class RaceFacts(NamedTuple):
    """What was durable at some moment, read without the help of the code under test."""

    status: str
    unsealed: bool
    stored: dict[int, int]
    """Each seat's number of events."""
    ranks: dict[int, int | None]
    seat_of: dict[str | None, int]


@cache
def _connections():
    """Kept from run to run, so that each statement is compiled only once."""
    engine = sqlite_engine(URL, "BEGIN")
    return engine.connect(), engine.connect()


def _raw(conn):
    return conn.connection.driver_connection


class Disk:
    def __init__(self):
        self._conn, self._past = _connections()
        self.sql = _raw(self._conn)
        self.sql.deserialize(template().image)
        self.history = [{}]
        """The facts of every race, after each commit that changed them."""
        self.in_doubt = None
        """A commit that has not landed. Writers wait for it, and readers cannot see it."""

    @property
    def facts(self):
        return self.history[-1]

    def read(self, work):
        conn = self._past if self.in_doubt else self._conn
        with conn.begin():
            return work(conn)

    def roll_back(self, work):
        with self._conn.begin() as transaction:
            result = work(self._conn)
            transaction.rollback()
        return result

    def commit(self, work):
        with self._conn.begin():
            result = work(self._conn)
        self._note_facts()
        return result

    def commit_late(self, work, delay_s):
        _raw(self._past).deserialize(self.sql.serialize())
        with self._conn.begin():
            work(self._conn)
        self.in_doubt = asyncio.Event()
        asyncio.get_running_loop().call_later(delay_s, self._land)

    def _land(self):
        self.in_doubt.set()
        self.in_doubt = None
        self._note_facts()

    def _note_facts(self):
        facts = {}
        for race_id, status, day_over, number, n, rank, player_id in self.sql.execute(_FACTS):
            if race_id not in facts:
                facts[race_id] = RaceFacts(status, status == "finished" and day_over, {}, {}, {})
            race = facts[race_id]
            race.stored[number], race.ranks[number], race.seat_of[player_id] = n, rank, number
        if facts != self.facts:
            self.history.append(facts)


class FlakyDatabase(Database):
    """One process's view of the disk. Transactions run inline, between two seeded delays."""

    def __init__(self, world):
        super().__init__(URL, readers=world.random.choice([2, 8]), writers=4)
        self._world, self._disk = world, world.disk
        self.is_cut_off = False

    async def _read(self, work):
        async with self._round_trip():
            if self.is_cut_off or self._world.strikes("read fails"):
                raise ConnectionError
            return self._disk.read(work)

    async def _write(self, work):
        world, disk = self._world, self._disk
        async with self._round_trip():
            while disk.in_doubt:
                await disk.in_doubt.wait()
            if self.is_cut_off:
                raise ConnectionError
            if world.strikes("transaction is run again"):
                disk.roll_back(work)
            if world.strikes("commit fails"):
                disk.roll_back(work)
            elif world.strikes("commit succeeds but reports failure"):
                disk.commit(work)
            elif world.strikes("commit lands after reporting failure"):
                disk.commit_late(work, world.random.uniform(0, 0.3))
            else:
                return disk.commit(work)
            raise ConnectionError

    @contextlib.asynccontextmanager
    async def _round_trip(self):
        await self._travel()
        try:
            yield
        finally:
            await self._travel()

    async def _travel(self):
        world = self._world
        longest_s = 0.5 if world.strikes("database stalls") else world.weather.database_delay_s
        await asyncio.sleep(world.random.uniform(0, longest_s))

    async def clock_offset_ms(self):
        """The estimate is never exact, so processes disagree a little about the time."""
        return self._world.random.randint(-15, 15)

    async def aclose(self):
        self.is_cut_off = True
