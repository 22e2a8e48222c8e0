"""Players and watchers who carry on through faults, and what must hold once they are done."""

import asyncio
import contextlib
import itertools

import asyncpg
from websockets.exceptions import WebSocketException

from rushdeck.infra.db.connect import open_database
from tests.support.api import PATIENCE_S, eventually
from tests.support.deals import stock_pool, winning_lines
from tests.support.vectors import line_ending_in

VARIANT = "thieves-rush"
PACE_S = 0.05
BURST = 25
RETRY_S = 0.05
TAIL = 3
"""Moves that racers keep until a fault is over, so that every race has to outlast it."""


async def query(url, statement, *arguments):
    conn = await asyncpg.connect(url, ssl=False)
    try:
        return [tuple(row) for row in await conn.fetch(statement, *arguments)]
    finally:
        await conn.close()


async def stock(url, copies=1):
    async with contextlib.aclosing(await open_database(url)) as db:
        await stock_pool(db, VARIANT, copies)


async def wind_forward(url, race, ms):
    """Make a race older, since the clocks of real processes cannot be moved."""
    await query(
        url,
        """WITH scripted AS (UPDATE seats SET acts_at = acts_at - $2 WHERE race_id = $1)
        UPDATE races SET starts_at = starts_at - $2, ends_at = ends_at - $2, due_at = due_at - $2
        WHERE id = $1""",
        race["id"],
        ms,
    )


class _Visitor:
    """Whenever it loses its socket, it tries the next server."""

    def __init__(self, servers, first, race, guest=None):
        self._servers = itertools.islice(itertools.cycle(servers), first, None)
        self.race, self.guest = race, guest
        self.sockets = []

    async def run(self):
        for server in self._servers:
            with contextlib.suppress(ConnectionError, WebSocketException):
                self.sockets.append(await server.socket(self.race, self.guest))
                return await self._use(self.sockets[-1])
            await asyncio.sleep(RETRY_S)

    def streams(self):
        """For each socket and rival: the `n` in its last `state`, and the events heard since."""
        for socket in self.sockets:
            states = [i for i, message in enumerate(socket.seen) if message["type"] == "state"]
            state, since = socket.seen[states[-1]], socket.seen[states[-1] :]
            heard = [e for m in since if m["type"] == "moved" for e in m["events"]]
            for seat in state["race"]["seats"]:
                if seat["seat"] != state["seat"]:
                    theirs = [e for e in heard if e["seat"] == seat["seat"]]
                    yield socket, seat["seat"], seat["n"], theirs

    async def _see_the_finish(self, socket):
        race = socket.state["race"]
        self.result = (
            race if race["status"] == "finished" else await socket.race_becomes("finished")
        )


class Watcher(_Visitor):
    async def _use(self, socket):
        await self._see_the_finish(socket)


class Racer(_Visitor):
    """Plays a line at a steady pace until `may_finish` is set, resending whatever has no ack."""

    def __init__(self, servers, first, race, guest, line, may_finish):
        super().__init__(servers, first, race, guest)
        self.line, self._may_finish = line, may_finish
        self.acks, self.rejections = [], []

    async def _use(self, socket):
        assert socket.state["n"] >= len(self.acks), "An acked move is gone."
        if socket.state["board"] is None:
            await socket.next("state")
        while len(self.acks) < len(self.line):
            numbers = await self._next_numbers()
            for n in numbers:
                await socket.send("move", n=n, move=self.line[n - 1])
            answers = [await socket.next("ack", "rejected") for _ in numbers]
            for answer in itertools.takewhile(lambda answer: answer["type"] == "ack", answers):
                if answer["n"] > len(self.acks):
                    self.acks.append(answer)
                assert answer == self.acks[answer["n"] - 1]
            if rejected := [answer for answer in answers if answer["type"] == "rejected"]:
                assert rejected[0]["code"] == "unavailable", rejected
                self.rejections.append(rejected[0])
                await asyncio.sleep(RETRY_S)
        await self._see_the_finish(socket)

    async def _next_numbers(self):
        n = len(self.acks) + 1
        if self._may_finish.is_set():
            return range(n, min(n + BURST, len(self.line) + 1))
        await asyncio.sleep(PACE_S)
        # Near the end it stays in touch by resending, which gets the first ack again.
        return [min(n, len(self.line) - TAIL)]


class Crowd:
    """Races whose seats and watchers are spread over the servers."""

    def __init__(self, servers):
        self.servers = servers
        self.races, self.racers, self.watchers = [], [], []
        self._may_finish = asyncio.Event()

    async def add_race(self, seats):
        seed, line = line_ending_in("won", VARIANT)
        guests = await self.servers[0].guests(seats)
        self._seat(await self.servers[-1].race(guests, seed=seed), guests, line)

    async def add_rated_match(self, database_url):
        guests = await self.servers[0].guests(2)
        for guest, server in zip(guests, itertools.cycle(self.servers)):
            race = await server.post("/matchmaking", guest, variant=VARIANT)
        assert race["rated"]
        await wind_forward(database_url, race, 3000)
        [(seed,)] = await query(database_url, "SELECT seed FROM races WHERE id = $1", race["id"])
        self._seat(race, guests, winning_lines(VARIANT)[seed])

    def _seat(self, race, guests, line):
        self.races.append(race)
        for number, guest in enumerate(guests):
            self.racers.append(Racer(self.servers, number, race, guest, line, self._may_finish))
        self.watchers += [Watcher(self.servers, first, race) for first in range(len(self.servers))]

    @contextlib.asynccontextmanager
    async def playing(self):
        """The block runs with every racer mid-game. After it, they all play to the end."""
        async with asyncio.timeout(PATIENCE_S * 5), asyncio.TaskGroup() as visits:
            for visitor in self.racers + self.watchers:
                visits.create_task(visitor.run())
            await self.makes_progress()
            yield
            self._may_finish.set()

    async def makes_progress(self):
        """Return once every racer has had another answer that says `ack`."""

        def acks(racer):
            return sum(m["type"] == "ack" for socket in racer.sockets for m in socket.seen)

        before = {racer: acks(racer) for racer in self.racers}

        async def all_have():
            return all(acks(racer) > count + 1 for racer, count in before.items())

        await eventually(all_have)

    async def all_were_rejected(self):
        return all(racer.rejections for racer in self.racers)

    async def check(self, server):
        """Each acked move is stored once, and all were told of the same events and result."""
        for race in self.races:
            replay = await server.get(f"/races/{race['id']}/replay")
            logs = {seat["seat"]: seat["events"] for seat in replay["seats"]}
            assert {seat["status"] for seat in replay["race"]["seats"]} == {"won"}
            for racer in (racer for racer in self.racers if racer.race is race):
                acked = [{key: ack[key] for key in ("n", "at_ms", "move")} for ack in racer.acks]
                assert logs[racer.sockets[0].state["seat"]] == acked
            for visitor in (v for v in self.racers + self.watchers if v.race is race):
                assert visitor.result == replay["race"]
                for socket, seat, n, heard in visitor.streams():
                    end = None if socket is visitor.sockets[-1] else n + len(heard)
                    assert _stamps(heard) == _stamps(logs[seat][n:end])

    async def check_ratings(self, server):
        """A rated race has changed each of its players' ratings once, and no other race has."""
        for racer in self.racers:
            profile = await server.get(f"/players/{racer.guest.id}")
            (played,) = [one for one in profile["variants"] if one["variant"] == VARIANT]
            history = await server.get(f"/players/{racer.guest.id}/ratings/{VARIANT}")
            changed_by = [point["race_id"] for point in history["points"]]
            assert changed_by == ([racer.race["id"]] if racer.result["rated"] else [])
            if racer.race["rated"]:
                assert racer.result["rated"] or racer.result["outage"]
                assert played["games"] == 1


def _stamps(events):
    return [(event["n"], event["at_ms"]) for event in events]
