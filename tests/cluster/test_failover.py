"""A real standby is promoted, and the old primary comes back read-only."""

import asyncio

import pytest

from rushdeck.infra.db.server_lock import ADVISORY_LOCK_ID
from tests.support.api import eventually
from tests.support.cluster import query
from tests.support.postgresql import Postgresql
from tests.support.proxy import Proxy

SERVER_LOCK = f"""
    SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND granted
    AND (classid::bigint << 32 | objid::bigint) = {ADVISORY_LOCK_ID}
"""


@pytest.fixture
def nodes():
    with Postgresql() as primary, Postgresql(standby_of=primary) as standby:
        yield primary, standby


async def fail_over(primary, standby):
    await asyncio.to_thread(primary.stop, "fast")  # Which waits for the standby to have it all.
    await asyncio.to_thread(standby.promote)
    await asyncio.to_thread(primary.start_as_standby)


async def start_playing(server, standby):
    replicas = "SELECT 1 FROM pg_stat_wal_receiver WHERE status = 'streaming'"
    await eventually(lambda: query(standby.url("postgres"), replicas))
    ada = await server.sign_up()
    race = await server.race([ada])
    socket = await server.socket(race, ada)
    await socket.play(["d"] * 3)
    return race, socket


async def check_play_goes_on(server, race, socket, old_url, new_url):
    async def is_stored():
        return (await socket.move(4, "d"))["type"] == "ack"

    await eventually(is_stored)
    await socket.play(["d"] * 2, first=5)
    assert await query(new_url, "SELECT count(*) FROM events") == [(6,)]
    # The old primary follows nobody, so a read from it would show three moves.
    reads = await asyncio.gather(*(server.get(f"/races/{race['id']}") for _ in range(20)))
    assert {read["seats"][0]["n"] for read in reads} == {6}
    assert (await server.http.get("/readyz")).status_code == 200

    async def has_lock_moved():
        return await query(new_url, SERVER_LOCK) and not await query(old_url, SERVER_LOCK)

    await eventually(has_lock_moved)


async def test_connections_leave_a_read_only_node_once_the_address_points_to_the_new_primary(
    nodes, fork_server
):
    old_url, new_url = (node.url("postgres") for node in nodes)
    async with Proxy(old_url) as address:
        server = await fork_server(address.url)
        race, socket = await start_playing(server, nodes[1])
        await fail_over(*nodes)

        async def is_settled_on_the_read_only_node():
            can_read = (await server.request("GET", f"/races/{race['id']}")).is_success
            assert (await socket.move(4, "d"))["code"] == "unavailable"
            return can_read and await query(old_url, SERVER_LOCK)

        await eventually(is_settled_on_the_read_only_node)
        assert (await server.http.get("/readyz")).status_code == 503
        assert (await socket.move(4, "d"))["code"] == "unavailable"
        address.repoint(new_url)
        await check_play_goes_on(server, race, socket, old_url, new_url)
        assert await server.stop() == 0


async def test_a_url_with_both_hosts_follows_the_primary(nodes, fork_server):
    primary, standby = nodes
    hosts = f"127.0.0.1:{standby.port},127.0.0.1:{primary.port}"
    server = await fork_server(f"postgresql://rushdeck@{hosts}/postgres")
    race, socket = await start_playing(server, standby)
    await fail_over(primary, standby)
    await check_play_goes_on(server, race, socket, primary.url("postgres"), standby.url("postgres"))
