"""Parts of a cluster fail while races, two of them rated, are being played."""

import asyncio
import itertools
import signal

import pytest

from tests.support.api import eventually
from tests.support.cluster import Crowd, query, stock
from tests.support.operating import scrape
from tests.support.postgresql import Postgresql
from tests.support.proxy import Proxy


async def gather_crowd(servers, database_url):
    await stock(database_url)
    crowd = Crowd(servers)
    await crowd.add_rated_match(database_url)
    await crowd.add_rated_match(database_url)
    await crowd.add_race(seats=3)
    return crowd


async def check(crowd, database_url):
    await crowd.check(crowd.servers[-1])
    await crowd.check_ratings(crowd.servers[-1])
    assert await query(database_url, "SELECT count(*) FROM results") == [(4,)]


def every(servers, condition):
    async def holds():
        return all([await condition(server) for server in servers])

    return eventually(holds)


async def is_ready(server):
    return (await server.http.get("/readyz")).is_success


async def is_unready(server):
    return (await server.http.get("/readyz")).status_code == 503


async def lacks_broker(server):
    return (await scrape(server))["rushdeck_broker_away"] == 1


async def has_broker(server):
    return not await lacks_broker(server)


async def test_players_of_a_killed_server_play_on_elsewhere(servers, postgresql_url):
    crowd = await gather_crowd(servers, postgresql_url)
    async with crowd.playing():
        await servers[0].kill()
        await crowd.makes_progress()
    assert {len(racer.sockets) for racer in crowd.racers} == {1, 2}
    await check(crowd, postgresql_url)


async def test_a_rolling_restart_sends_everybody_on_and_loses_nothing(servers, postgresql_url):
    crowd = await gather_crowd(servers, postgresql_url)
    async with crowd.playing():
        for server in servers:
            assert await server.stop() == 0
            await crowd.makes_progress()
            await server.start()
    left = [s for visitor in crowd.racers + crowd.watchers for s in visitor.sockets[:-1]]
    assert len(left) >= len(crowd.racers)
    assert {socket.raw.close_code for socket in left} == {1012}
    await check(crowd, postgresql_url)


async def test_play_goes_on_while_the_broker_restarts(servers, postgresql_url, broker):
    crowd = await gather_crowd(servers, postgresql_url)
    async with crowd.playing():
        broker.kill()
        await every(servers, lacks_broker)
        await crowd.makes_progress()
        assert all([await is_ready(server) for server in servers])
        broker.start()
        await every(servers, has_broker)
    assert {(len(racer.sockets), len(racer.rejections)) for racer in crowd.racers} == {(1, 0)}
    await check(crowd, postgresql_url)


async def test_with_the_broker_frozen_watchers_catch_up_from_the_log(
    servers, postgresql_url, broker
):
    crowd = await gather_crowd(servers, postgresql_url)
    async with crowd.playing():
        broker.process.send_signal(signal.SIGSTOP)
    await check(crowd, postgresql_url)


@pytest.fixture
def own_postgresql():
    with Postgresql() as server:
        yield server


async def test_play_resumes_by_itself_after_postgresql_restarts(own_postgresql, start_cluster):
    url = await own_postgresql.create_database()
    servers = await start_cluster(url)
    crowd = await gather_crowd(servers, url)
    async with crowd.playing():
        for mode in ("immediate", "fast"):
            await asyncio.to_thread(own_postgresql.stop, mode)
            await every(servers, is_unready)
            await eventually(crowd.all_were_rejected)
            await asyncio.to_thread(own_postgresql.start)
            await every(servers, is_ready)
            await crowd.makes_progress()
            for racer in crowd.racers:
                racer.rejections.clear()
    await check(crowd, url)


async def test_commits_whose_outcome_is_unknown_count_once(postgresql_url, start_cluster):
    """The database commits, and the connection breaks before it can say so."""
    async with Proxy(postgresql_url) as proxy:
        servers = await start_cluster(f"{proxy.url}?sslmode=disable")
        crowd = await gather_crowd(servers, postgresql_url)
        ada = await servers[0].sign_up()
        race = await servers[0].race([ada])
        socket, watcher = await servers[0].socket(race, ada), await servers[1].socket(race)

        proxy.loses_commit = lambda: True
        lost = await socket.move(1, "d")
        proxy.loses_commit = lambda: False
        assert (lost["type"], lost["code"]) == ("rejected", "unavailable")
        (told,) = await watcher.events(1)
        assert (await socket.move(1, "d"))["at_ms"] == told["at_ms"]

        async with crowd.playing():
            turns = itertools.count()
            proxy.loses_commit = lambda: next(turns) % 5 == 0
            await eventually(crowd.all_were_rejected)
        proxy.loses_commit = lambda: False
        await check(crowd, postgresql_url)
