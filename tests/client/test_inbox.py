import asyncio
from contextlib import AsyncExitStack, aclosing

import pytest

from rushdeck.client import ApiError, Client, Disconnected, Unreachable
from tests.support.competition import VARIANT
from tests.support.limits import until
from tests.support.presence import finished_race
from tests.support.programs import free_port
from tests.support.server import running_server


async def test_the_stream_gives_each_change_and_carries_on_through_a_restart(sqlite_url, player):
    async with AsyncExitStack() as stack:
        async with running_server(sqlite_url) as server:
            ada, bo = await player(server.url, "Ada"), await player(server.url, "Bo")
            (found,) = await ada.find_players("Bo")
            inboxes = await stack.enter_async_context(aclosing(bo.follow_inbox()))
            assert (await anext(inboxes)).races == []
            race = await ada.create_race(VARIANT, invite=[found.id])
            assert await anext(inboxes) == await bo.inbox()
        async with running_server(sqlite_url, port=int(server.url.rpartition(":")[2])) as server:
            await ada.cancel(race.id)
            assert (await anext(inboxes)).races == []
            await inboxes.aclose()
            await until(lambda: not len(server.services.sessions))


async def test_the_stream_says_why_it_cannot_go_on(sqlite_server):
    for token, error in [(None, ApiError), ("rd_wrong", Disconnected)]:
        async with Client(sqlite_server.url, token) as client:
            with pytest.raises(error, match="token"):
                await anext(client.follow_inbox())
    async with Client(f"127.0.0.1:{free_port()}", "rd_token") as client:
        with pytest.raises(Unreachable):
            await anext(client.follow_inbox())


async def test_results_are_followed_from_a_cursor(sqlite_server):
    server, ada = sqlite_server, await sqlite_server.sign_up()
    await finished_race(server, [ada], listed=True)
    async with Client(server.url) as client:
        results = client.follow_results(
            cursor=(await client.results(cursor="latest")).next, poll_s=0.01
        )
        for _ in range(2):
            coming = asyncio.ensure_future(anext(results))
            race = await finished_race(server, [ada], listed=True)
            assert (await coming).id == race["id"]
