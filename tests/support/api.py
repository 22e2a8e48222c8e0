"""A thin client that shows the wire as it is: dicts, statuses and close codes."""

import asyncio
import itertools
import json
import ssl
from dataclasses import dataclass

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.support.schemas import check_message

PATIENCE_S = 20
"""Only a failing test waits this long."""

_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Loading certificates is slow.
_names = (f"Player {number}" for number in itertools.count(1))


@dataclass
class Guest:
    id: str
    name: str
    token: str


class Api:
    def __init__(self, url):
        self.url = url
        self.http = httpx.AsyncClient(
            base_url=url, trust_env=False, timeout=PATIENCE_S, verify=_NO_TLS
        )
        self._sockets = []

    async def aclose(self):
        for socket in self._sockets:
            socket.drop()
        await asyncio.gather(*(socket.raw.wait_closed() for socket in self._sockets))
        await self.http.aclose()

    async def request(self, method, path, who=None, headers=None, **options):
        """The raw response. `path` is under /api/v1."""
        headers = {**(headers or {}), **({"Authorization": f"Bearer {who.token}"} if who else {})}
        return await self.http.request(method, f"/api/v1{path}", headers=headers, **options)

    async def get(self, path, who=None, **params):
        return _body(await self.request("GET", path, who, params=params or None))

    async def post(self, path, who=None, **body):
        return _body(await self.request("POST", path, who, json=body))

    async def refused(self, method, path, who=None, **options):
        """The status and the error code."""
        response = await self.request(method, path, who, **options)
        assert response.is_error, response.text
        assert response.json()["error"]["message"]
        return response.status_code, response.json()["error"]["code"]

    async def sign_up(self, name=None, **more):
        made = await self.post("/players", name=name or next(_names), **more)
        return Guest(made["player"]["id"], made["player"]["name"], made["token"])

    async def guests(self, count):
        return [await self.sign_up() for _ in range(count)]

    async def lobby(self, players, **settings):
        """A race that the players have joined, by default with no free seat and no countdown."""
        settings = {"variant": "thieves-rush", "seats": len(players), "countdown_s": 0, **settings}
        race = await self.post("/races", players[0], **settings)
        for player in players[1:]:
            race = await self.post(f"/races/{race['id']}/join", player)
        return race

    async def race(self, players, **settings):
        """A race that is running."""
        race = await self.lobby(players, **settings)
        for player in players:
            race = await self.post(f"/races/{race['id']}/ready", player)
        return race

    async def connect(self, race, **options):
        """A socket that has not said hello."""
        return await self.open_socket(f"/races/{race['id']}/ws", **options)

    async def inbox(self, who):
        """The player's inbox socket. Its `state` is the first `inbox`."""
        socket = await self.open_socket("/me/ws")
        await socket.send("hello", token=who.token)
        socket.state = await socket.next("inbox")
        return socket

    async def open_socket(self, path, **options):
        url = f"{self.url.replace('http', 'ws', 1)}/api/v1{path}"
        options = {"proxy": None, "max_queue": None, "ping_interval": None, **options}
        self._sockets.append(Socket(await connect(url, **options)))
        return self._sockets[-1]

    async def socket(self, race, who=None, **options):
        """A socket that has said hello. Its `state` is the answer."""
        socket = await self.connect(race, **options)
        await socket.hello(who)
        return socket


class Socket:
    """Every message that passes is checked against the AsyncAPI schemas."""

    def __init__(self, raw):
        self.raw = raw
        self.state = None
        self.seen = []
        """Every message received so far."""
        self._unclaimed = []

    async def send(self, type, **fields):
        check_message({"type": type, **fields}, "client")
        await self.raw.send(json.dumps({"type": type, **fields}))

    async def hello(self, who=None):
        await self.send("hello", **({"token": who.token} if who else {}))
        self.state = await self.next("state")
        return self.state

    async def next(self, *types, where=lambda message: True):
        """The oldest fitting message that no call has returned yet."""
        for index in itertools.count():
            if index == len(self._unclaimed):
                await self._receive()
            if self._unclaimed[index]["type"] in types and where(self._unclaimed[index]):
                return self._unclaimed.pop(index)

    async def move(self, n, move):
        """The `ack` or the `rejected`."""
        await self.send("move", n=n, move=move)
        return await self.next("ack", "rejected")

    async def play(self, moves, first=1):
        """Send the moves without waiting, then return their acks."""
        for n, move in enumerate(moves, first):
            await self.send("move", n=n, move=move)
        answers = [await self.next("ack", "rejected") for _ in moves]
        assert [(a["type"], a["n"]) for a in answers] == [
            ("ack", n) for n, _ in enumerate(moves, first)
        ], answers
        return answers

    async def race_becomes(self, status):
        return (await self.next("race", where=lambda m: m["race"]["status"] == status))["race"]

    async def events(self, count):
        """Rivals' events since the socket opened, once there are at least `count`."""
        while True:
            events = [e for m in self.seen if m["type"] == "moved" for e in m["events"]]
            if len(events) >= count:
                return events
            await self._receive()

    async def close_code(self):
        """Read to the end."""
        with pytest.raises(ConnectionClosed):
            await self.next()
        return self.raw.close_code

    def drop(self):
        """Vanish without a closing handshake."""
        self.raw.transport.abort()

    async def _receive(self):
        async with asyncio.timeout(PATIENCE_S):
            message = json.loads(await self.raw.recv())
        check_message(message, "server")
        self.seen.append(message)
        self._unclaimed.append(message)


def _body(response):
    assert response.is_success, f"{response.status_code} {response.text}"
    return response.json()


async def eventually(check):
    """Await `check()` until it is truthy, for what another task or process is about to do."""
    async with asyncio.timeout(PATIENCE_S):
        while not (result := await check()):
            await asyncio.sleep(0.02)
    return result
