"""Players' inbox sockets, and the promise that each ends equal to what the database says."""

import asyncio
from functools import partial

import msgspec

from rushdeck.features.inbox import store
from rushdeck.features.inbox.model import views
from rushdeck.features.tournaments.store.inbox import rounds_of
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import Hello
from tests.simulation.link import Link
from tests.simulation.truth import require

_VERSIONS = """
    SELECT id, version FROM races UNION ALL SELECT 'the log', max(id) FROM race_changes
"""
_UNFINISHED = """
    SELECT races.id, races.status, starts_at, IIF(invited, 'invited', 'seated'), number, ready,
           seats.status NOT IN ('waiting', 'playing'), host IS number,
           (SELECT count(*) FROM seats AS taken WHERE taken.race_id = races.id)
    FROM seats JOIN races ON races.id = race_id
    WHERE player_id = ? AND seats.kind = 'player' AND races.status IN ('waiting', 'running')
    ORDER BY seats.id DESC
"""
_ITS_FIELDS = (
    "race_id",
    "status",
    "starts_at",
    "role",
    "seat",
    "ready",
    "ended",
    "hosting",
    "taken",
)


class InboxDevice:
    """A page that keeps its inbox open, and now and then loses it or says hello again."""

    def __init__(self, world, who):
        self._world, self.who = world, who
        self._link = self.races = self.rounds = None

    async def run(self):
        random = self._world.random
        while True:
            await self._world.pause(1)
            if not (self._link and self._link.looks_open):
                self._open()
            elif random.random() < 0.15:
                self._link.cut(noticed_after_s=random.choice([0, 0.05, 1]))
            elif random.random() < 0.1:
                self._link.say(Hello(self.who.token))

    async def connect(self):
        """Until a socket has had its answer. One that has is left as it is."""
        while not (
            self._link and self._link.is_open and self._link.looks_open and self.races is not None
        ):
            if not (self._link and self._link.looks_open):
                self._open()
            await asyncio.sleep(0.2)

    def _open(self):
        world = self._world
        if world.processes:
            process, self.races = world.random.choice(world.processes), None
            self._link = Link(world, process, None, self.who.player, self._hear)
            self._link.say(Hello(self.who.token))

    def _hear(self, message):
        if message["type"] == "inbox":
            self.races, self.rounds = message["races"], message["rounds"]
            self._world.tally["inbox sent"] += 1


async def check_inboxes(world, devices, catch_up_s):
    """Wait until no race has changed for `catch_up_s`, and check."""
    versions = world.disk.sql.execute(_VERSIONS).fetchall()
    await asyncio.gather(*(device.connect() for device in devices))
    await asyncio.sleep(catch_up_s)
    if versions != world.disk.sql.execute(_VERSIONS).fetchall():
        await check_inboxes(world, devices, catch_up_s)
        return
    for device in devices:
        player = device.who.player
        told = [tuple(race[name] for name in _ITS_FIELDS) for race in device.races]
        stored = _read_by_hand(world, player.id)
        require(told == stored, f"The inbox of {player.name} is not what is stored:", told, stored)
        fresh = world.disk.read(lambda conn, player=player: _read_afresh(conn, player.id))
        require(device.races == fresh, "An inbox is stale:", device.races, fresh)
        rounds = world.disk.read(partial(rounds_of, player_ids=[player.id]))[player.id]
        fresh = msgspec.to_builtins(rounds)
        require(device.rounds == fresh, "An inbox's rounds are stale:", device.rounds, fresh)
        world.tally["inbox checked with a race in it"] += bool(told)


def _read_by_hand(world, player_id):
    """The main fields, without the help of the code under test."""
    return [
        (race_id, status, starts_at and msgspec.to_builtins(to_datetime(starts_at)), *rest)
        for race_id, status, starts_at, *rest in world.disk.sql.execute(_UNFINISHED, [player_id])
    ]


def _read_afresh(conn, player_id):
    races, inviters = store.load_with_inviters(conn, list(store.races_of(conn, player_id)))
    return msgspec.to_builtins([views.entry(race, player_id, inviters).race for race in races])
