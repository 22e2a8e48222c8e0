import statistics
import time

from tests.support import cluster
from tests.support.api import eventually
from tests.support.presence import look, told


async def median_delay_s(here, there):
    """Of invitations made on one process to a socket on the other. Every one must arrive."""
    bo, *hosts = await here.guests(6)
    socket, delays_s = await there.inbox(bo), []
    for count, host in enumerate(hosts, 1):
        began = time.monotonic()
        await here.lobby([host], seats=2, invite=[bo.id])
        assert len(await told(socket, bool)) == count
        delays_s.append(time.monotonic() - began)
    return statistics.median(delays_s)


async def test_an_invitation_crosses_processes_in_time_with_or_without_the_broker(servers, broker):
    assert await median_delay_s(*servers) < 1
    broker.kill()
    assert await median_delay_s(*servers) < 3


async def test_presence_and_a_closed_search_are_known_to_the_other_process(servers, postgresql_url):
    here, there = servers
    await cluster.stock(postgresql_url)
    ada, bo = await here.guests(2)
    search = await here.post("/matchmaking", ada, variant=cluster.VARIANT)

    async def shows(is_there):
        (seat,) = (await look(there, search))["seats"]
        return seat["connected"] == (await there.get(f"/players/{ada.id}"))["online"] == is_there

    socket = await here.socket(search, ada)
    await eventually(lambda: shows(True))
    await socket.raw.close()
    await eventually(lambda: shows(False))
    assert (await there.post("/matchmaking", bo, variant=cluster.VARIANT))["id"] != search["id"]
