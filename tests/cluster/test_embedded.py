"""`create_app` as one of several processes."""

import contextlib

from rushdeck.app import create_app
from tests.support.api import Api
from tests.support.hosts import plain_uvicorn


async def test_an_embedded_application_shares_a_race_with_serve(
    postgresql_url, broker, start_cluster
):
    (served,) = await start_cluster(postgresql_url, count=1)
    app = create_app(database_url=postgresql_url, broker_url=broker.url, pool_size=0)
    async with plain_uvicorn(app) as url, contextlib.aclosing(Api(url)) as embedded:
        players = await served.guests(2)
        race = await embedded.race(players)
        sockets = [await served.socket(race, players[0]), await embedded.socket(race, players[1])]
        for socket in sockets:
            await socket.play(["d"])
        assert [(await socket.events(1))[0]["seat"] for socket in sockets] == [1, 0]
