"""Real SQLite in memory, which every simulated process reaches over an unreliable connection."""

import asyncio
import contextlib
import sqlite3
from functools import cache
from typing import NamedTuple

from sqlalchemy import make_url
from sqlalchemy.exc import IntegrityError

from rushdeck.infra.db.database import Database, Locked, cause_of
from rushdeck.infra.db.sqlite import sqlite_engine
from tests.simulation.template import template

URL = make_url("sqlite://")
_FACTS = """
    SELECT races.id, races.status, coalesce(dailies.unsealed, round_deals.unsealed, TRUE),
           number, n, rank, struck, CASE seats.kind WHEN 'player' THEN player_id END
    FROM races JOIN seats ON race_id = races.id
    LEFT JOIN dailies ON dailies.variant = races.variant AND dailies.day = races.day
    LEFT JOIN round_deals USING (tournament_id, round)
"""
_ROUND_FACTS = """
    SELECT tournament_id, number, phase, window_s NOT NULL, opens_at, ended_at, is_stale, seed,
           unsealed, (SELECT count(*) FROM races WHERE {its_own}),
           (SELECT count(*) FROM races WHERE {its_own} AND status IN ('waiting', 'running')),
           (SELECT count(*) FROM races WHERE seed = deal.seed AND round IS NULL),
           (SELECT group_concat(player_id || points) FROM round_games WHERE {its_own})
    FROM rounds LEFT JOIN (SELECT *, round AS number FROM round_deals) AS deal
    USING (tournament_id, number) ORDER BY tournament_id, number
""".format(its_own="tournament_id = rounds.tournament_id AND round = rounds.number")
_ROW_LOCKS = """
    CREATE TRIGGER race_lock BEFORE UPDATE ON races WHEN is_locked(OLD.id)
    BEGIN SELECT RAISE(ABORT, 'locked'); END;
    CREATE TRIGGER seat_lock BEFORE UPDATE ON seats WHEN is_locked(OLD.race_id)
    BEGIN SELECT CASE WHEN skips_locked() THEN RAISE(IGNORE) ELSE RAISE(ABORT, 'locked') END; END;
"""
"""Stand for PostgreSQL's, which a frozen process can hold."""


class RaceFacts(NamedTuple):
    """What was durable at some moment, read without the help of the code under test."""

    status: str
    unsealed: bool
    stored: dict[int, int]
    """Each seat's number of events."""
    ranks: dict[int, int | None]
    seat_of: dict[str | None, int]
    struck: set[int]


class RoundFacts(NamedTuple):
    """The same, of a tournament's round."""

    phase: str
    is_window: bool
    opens_at: int | None
    ended_at: int | None
    is_stale: bool
    seed: str | None
    unsealed: bool
    races: int
    live_races: int
    copies: int
    """Other races on its deal, such as a ghost's."""
    points: str | None

    @property
    def has_opened(self):
        return self.phase != "scheduled"

    @property
    def is_over(self):
        return self.phase in ("scoring", "finished", "cancelled")


@cache
def _connections():
    """Kept from run to run, so that each statement is compiled only once."""
    engine = sqlite_engine(URL, "BEGIN")
    return engine.connect(), engine.connect()


def _raw(conn):
    return conn.connection.driver_connection


class Disk:
    def __init__(self, time_s):
        self._conn, self._past = _connections()
        self.sql = _raw(self._conn)
        self.sql.deserialize(template().image)
        self._time_s, self.locked_until_s, self.skips_locked = time_s, {}, False
        self.sql.create_function("is_locked", 1, self._is_locked)
        self.sql.create_function("skips_locked", 0, lambda: self.skips_locked)
        self.sql.executescript(_ROW_LOCKS)
        self.started_at_s = {}
        """When each race's start became durable."""
        self.history = [{}]
        """The facts of every race, after each commit that changed them."""
        self.round_history = [{}]
        """The same of every round, by its tournament's id and its number."""
        self.in_doubt = None
        """A commit that has not landed. Writers wait for it, and readers cannot see it."""

    @property
    def facts(self):
        return self.history[-1]

    @property
    def rounds(self):
        return self.round_history[-1]

    def rounds_of(self, tournament_id):
        return [(n, facts) for (id, n), facts in self.rounds.items() if id == tournament_id]

    @property
    def is_disturbed(self):
        return self.in_doubt or any(map(self._is_locked, self.locked_until_s))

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

    def _is_locked(self, race_id):
        return self._time_s() < self.locked_until_s.get(race_id, 0)

    def _land(self):
        self.in_doubt.set()
        self.in_doubt = None
        self._note_facts()

    def _note_facts(self):
        facts = {}
        for race_id, status, deal_over, *seat in self.sql.execute(_FACTS):
            number, n, rank, struck, player_id = seat
            if race_id not in facts:
                facts[race_id] = RaceFacts(
                    status, status == "finished" and deal_over, {}, {}, {}, set()
                )
            if status in ("running", "finished"):
                self.started_at_s.setdefault(race_id, self._time_s())
            race = facts[race_id]
            race.stored[number], race.ranks[number], race.seat_of[player_id] = n, rank, number
            if struck:
                race.struck.add(number)
        if facts != self.facts:
            self.history.append(facts)
        rounds = {(id, n): RoundFacts(*rest) for id, n, *rest in self.sql.execute(_ROUND_FACTS)}
        if rounds != self.rounds:
            self.round_history.append(rounds)


class FlakyDatabase(Database):
    """One process's view of the disk. Transactions run inline, between two seeded delays."""

    def __init__(self, world):
        super().__init__(URL, readers=world.random.choice([2, 8]), writers=4)
        self._world, self._disk = world, world.disk
        self.is_cut_off = False
        self.frozen_until_s = 0

    async def _read(self, work):
        async with self._round_trip():
            if self.is_cut_off or self._world.strikes("read fails"):
                raise ConnectionError
            return self._disk.read(work)

    async def _write(self, work, skips_locked=False):
        async with self._round_trip():
            while self._disk.in_doubt:
                await self._disk.in_doubt.wait()
            self._disk.skips_locked = skips_locked
            try:
                return self._transact(work)
            except (sqlite3.IntegrityError, IntegrityError) as error:
                if cause_of(error) != "locked":
                    raise
                raise Locked from None

    async def _write_one_statement(self, work):
        return await self._write(work, skips_locked=True)

    def _transact(self, work):
        world, disk = self._world, self._disk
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
        frozen_s = max(0, self.frozen_until_s - world.loop.time())
        await asyncio.sleep(frozen_s + world.random.uniform(0, longest_s))

    async def clock_offset_ms(self):
        """The estimate is never exact, so processes disagree a little about the time."""
        return self._world.random.randint(-15, 15)

    async def aclose(self):
        self.is_cut_off = True
