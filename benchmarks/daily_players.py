"""Players of the daily challenge, who use only the public API, which any release serves."""

import asyncio
from random import Random
from typing import Any

import httpx
import msgspec
from msgspec import Struct

from benchmarks.processes import CannotMeasure
from rushdeck.client.transport import http_client
from rushdeck.loadtest.concurrency import run_concurrently
from rushdeck.loadtest.websocket import WebSocket
from rushdeck.protocol import Hello, MakeMove, Resign

DAILY = "/daily/double-gold-rush/today"
MOVES = 60
PATIENCE_S = 120


class Requests:
    """Each request has a connection to itself, since httpx's pool slows down as it grows."""

    def __init__(self, server_url: str) -> None:
        self.url = f"{server_url}/api/v1"
        self._idle: list[httpx.AsyncClient] = []

    async def send(self, method: str, path: str, token: str = "", **body: object) -> Any:
        http = self._idle.pop() if self._idle else http_client(httpx.URL(self.url), PATIENCE_S)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        response = await http.request(method, self.url + path, headers=headers, json=body or None)
        self._idle.append(http)
        if response.is_error:
            raise CannotMeasure(f"{method} {path} was answered {response.text}")
        return msgspec.json.decode(response.content)

    async def aclose(self) -> None:
        for http in self._idle:
            await http.aclose()


class _Board(Struct):
    legal: list[str]


class _Race(Struct):
    status: str


class _Message(Struct):
    type: str
    code: str = ""
    board: _Board | None = None
    race: _Race | None = None


_decode = msgspec.json.Decoder(_Message).decode


class DailyPlayer:
    def __init__(self, requests: Requests, number: int) -> None:
        self._requests, self._number, self._random = requests, number, Random(number)
        self._token = self.race_id = ""
        self._socket: WebSocket | None = None
        self._messages: asyncio.Queue[_Message] = asyncio.Queue()
        self._legal: list[str] = []
        self._n = 0
        self._is_finished = False

    async def sign_up(self) -> None:
        made = await self._requests.send("POST", "/players", name=f"Player {self._number}")
        self._token = made["token"]

    async def enter(self) -> None:
        """Until the first `state`, which comes during the countdown."""
        self.race_id = (await self._requests.send("POST", f"{DAILY}/attempt", self._token))["id"]
        url = f"ws{self._requests.url.removeprefix('http')}/races/{self.race_id}/ws"
        self._socket = await WebSocket(
            url,
            lambda frame: self._messages.put_nowait(_decode(frame)),
            lambda code: self._messages.put_nowait(_Message("error", f"closed {code}")),
        ).open()
        self._send(Hello(self._token))
        await self._receive()

    async def wait_for_board(self) -> None:
        while not self._legal:
            await self._receive()

    async def move(self) -> None:
        """Places a card if it can. Until the ack."""
        placing = [move for move in self._legal if move.endswith(">f")]
        self._n += 1
        self._send(MakeMove(self._n, self._random.choice(placing or self._legal)))
        while await self._receive() != "ack":
            pass

    @property
    def can_move(self) -> bool:
        return bool(self._legal)

    async def end(self) -> None:
        """Until the race's result."""
        if self.can_move:
            self._send(Resign())
        while not self._is_finished:
            await self._receive()
        assert self._socket is not None
        self._socket.close()

    async def read_board(self) -> None:
        await self._requests.send("GET", f"{DAILY}/leaderboard")

    async def read_replay(self) -> None:
        await self._requests.send("GET", f"/races/{self.race_id}/replay", self._token)

    def _send(self, message: object) -> None:
        assert self._socket is not None
        self._socket.send(msgspec.json.encode(message))

    async def _receive(self) -> str:
        async with asyncio.timeout(PATIENCE_S):
            message = await self._messages.get()
        if message.type in ("error", "rejected"):
            raise CannotMeasure(f"A player's socket said {message.code}.")
        if message.board:
            self._legal = message.board.legal
        self._is_finished |= bool(message.race and message.race.status == "finished")
        return message.type


async def signed_up(requests: Requests, count: int) -> list[DailyPlayer]:
    await requests.send("GET", DAILY)  # Proves the day's deal.
    players = [DailyPlayer(requests, number) for number in range(count)]
    await run_concurrently(DailyPlayer.sign_up, players)
    return players
