"""Watchers learn from the database what no message told their process."""

import contextlib

from rushdeck.app.wiring import create_admin
from rushdeck.features.live.service import feed_registry as feeds
from rushdeck.infra.db.connect import open_database
from tests.support.server import ManualClock


class DeafBroker:
    def running(self, deliver):
        return contextlib.nullcontext()

    async def subscribe(self, race_id):
        pass

    def unsubscribe(self, race_id):
        pass

    def publish(self, race_id, payload):
        pass


async def test_a_lone_server_notices_what_an_admin_did(server, database_url, monkeypatch):
    monkeypatch.setattr(feeds, "FEEDS_PER_CHECK_WITHOUT_BROKER", 1)
    ada, bo = await server.guests(2)
    await server.socket(await server.race([ada]))
    race = await server.race([ada, bo])
    await server.post(f"/races/{race['id']}/resign", ada)
    socket = await server.socket(race, ada)
    async with contextlib.aclosing(await open_database(database_url)) as db:
        admin = create_admin(db, server.clock)
        await admin.set_banned(await admin.find(bo.id), True)
    for _ in range(2):
        await server.pass_time(1)
    assert (await socket.race_becomes("finished"))["seats"][1]["status"] == "resigned"


async def test_a_leaver_with_many_sockets_hides_no_change(database_url, start_server):
    clock = ManualClock()
    one, other = [
        await start_server(database_url, broker=DeafBroker(), clock=clock) for _ in range(2)
    ]
    ada, bo = await one.guests(2)
    race = await one.lobby([ada, bo])
    for _ in range(3):
        await other.socket(race, bo)
    socket = await one.socket(race, ada)
    await other.post(f"/races/{race['id']}/leave", bo)
    await one.pass_time(1)
    assert len((await socket.next("race"))["race"]["seats"]) == 1
