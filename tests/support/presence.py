"""Players who come and go, and what the server says of them."""

from rushdeck.features.connections.service.connections import DELAY_MS
from tests.support.limits import until

MOMENT_S = DELAY_MS / 1000
"""After which a socket or a request has been stored."""


async def arrive(server, race, who):
    """A socket on the race, which every process knows of."""
    socket = await server.socket(race, who)
    await server.pass_time(MOMENT_S)
    return socket


async def hang_up(server, socket):
    """Return once the server has seen the socket close. No time passes."""
    before = len(server.services.sessions)
    socket.drop()
    await until(lambda: len(server.services.sessions) < before)


async def act(server, race, who, action, **body):
    return await server.post(f"/races/{race['id']}/{action}", who, **body)


async def look(server, race, who=None):
    """With `who`, it also shows that they are there."""
    return await server.get(f"/races/{race['id']}", who)


async def refusal(server, path, who, method="POST", **body):
    """The status, the code and the message."""
    response = await server.request(method, path, who, json=body)
    assert response.is_error, response.text
    return response.status_code, *response.json()["error"].values()


async def finished_race(server, players, **settings):
    race = await server.race(players, **settings)
    for player in players:
        race = await act(server, race, player, "resign")
    return race


async def inbox_of(server, who):
    return (await server.get("/me/inbox", who))["races"]


async def told(socket, check):
    """The races of the first inbox to come that passes the check."""
    return (await socket.next("inbox", where=lambda inbox: check(inbox["races"])))["races"]


def departed(race):
    return [(gone["player"]["id"], gone["reason"]) for gone in race["departed"]]
