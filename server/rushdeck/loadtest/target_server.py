"""The server under test: the interface that a run needs, and its implementation for Rushdeck."""

import asyncio
import secrets
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Protocol

import msgspec
from msgspec import Struct

from rushdeck.client.address import Address
from rushdeck.client.client import Client
from rushdeck.client.errors import ApiError
from rushdeck.loadtest.concurrency import run_concurrently
from rushdeck.loadtest.metrics import Metrics
from rushdeck.loadtest.move_scripts import Script
from rushdeck.loadtest.simulated_client import SimulatedClient
from rushdeck.loadtest.websocket import WebSocket
from rushdeck.protocol import Hello, MakeMove, Ready

TIME_LIMIT_S = 7200
WRONG_STATE = "wrong_state"
"""The error counted when the server and the client disagree on a seat's move number."""


class TargetServer(Protocol):
    """Any server that a load test can run against."""

    async def seat(self, metrics: Metrics, script: Script, seats: int) -> Sequence[SimulatedClient]:
        """Make a race and return its players in seat order, not yet connected."""

    async def aclose(self) -> None:
        return None


# Only the fields that a run needs: the decoder skips the rest, boards above all.
class _Ack(Struct, tag="ack", gc=False):
    n: int


class _Event(Struct, gc=False):
    seat: int
    n: int


class _Moved(Struct, tag="moved", gc=False):
    events: list[_Event]


class _RaceStatus(Struct):
    status: str


class _State(Struct, tag="state"):
    race: _RaceStatus
    n: int


class _Race(Struct, tag="race"):
    pass


class _Rejected(Struct, tag="rejected"):
    code: str


class _Error(Struct, tag="error"):
    code: str
    message: str


class _Unknown(Struct):
    type: str


_decode = msgspec.json.Decoder(_Ack | _Moved | _State | _Race | _Rejected | _Error).decode
_encode = msgspec.json.Encoder().encode
_KNOWN = ("ack", "moved", "state", "race", "rejected", "error")


class RushdeckClient(SimulatedClient):
    token: str | None = None
    race_id = ""

    def greet(self, socket: WebSocket) -> None:
        socket.send(_encode(Hello(self.token)))

    def send_move(self, socket: WebSocket, n: int, move: str) -> None:
        socket.send(_encode(MakeMove(n, move)))

    def read(self, message: bytes) -> None:
        try:
            self._handle(_decode(message))
        except (msgspec.DecodeError, IndexError):
            if not _has_unknown_type(message):
                self.metrics.errors["bad_answer"] += 1

    def _handle(self, message: object) -> None:
        if type(message) is _Moved:
            for event in message.events:
                self.saw_move(event.seat, event.n)
        elif type(message) is _Ack:
            self.acked(message.n)
        elif type(message) is _State:
            if message.n != len(self.due_at):
                self.metrics.errors[WRONG_STATE] += 1
            if message.race.status != "waiting":
                self.admitted()
            elif self.token and self.socket:
                self.socket.send(_encode(Ready()))
        elif type(message) is _Rejected:
            self.rejected(message.code)
        elif type(message) is _Error:
            self.metrics.errors[message.code] += 1
            self.admitted(ApiError(message.code, message.message))


def _has_unknown_type(message: bytes) -> bool:
    try:
        return msgspec.json.decode(message, type=_Unknown).type not in _KNOWN
    except msgspec.DecodeError:
        return False


class RushdeckTarget(TargetServer):
    """Its players declare themselves bots and play chosen seeds, so they set no records."""

    def __init__(self, server: str) -> None:
        self._address = Address.parse(server)
        run = secrets.token_hex(4)
        self._names = (f"Load {run} {number}" for number in count(1))
        self._clients: list[Client] = []
        self._idle: list[Client] = []

    async def seat(self, metrics: Metrics, script: Script, seats: int) -> Sequence[SimulatedClient]:
        client, race_id = self._idle_client(), ""
        players: list[SimulatedClient] = []
        for seat in range(seats):
            client.token = None
            await client.sign_up(next(self._names), bot=True)
            if race_id:
                await client.join(race_id)
            else:
                race = await client.create_race(
                    script.variant,
                    seats=seats,
                    seed=script.seed,
                    countdown_s=0,
                    time_limit_s=TIME_LIMIT_S,
                )
                race_id = race.id
            url = self._address.socket_url(race_id)
            player = RushdeckClient(metrics, players, url, script.line(seat))
            player.token, player.race_id = client.token, race_id
            players.append(player)
        self._idle.append(client)
        return players

    async def end_races(self, races: Iterable[Sequence[SimulatedClient]]) -> None:
        await run_concurrently(self._end_race, races)

    async def aclose(self) -> None:
        await asyncio.gather(*(client.aclose() for client in self._clients))

    async def _end_race(self, players: Sequence[SimulatedClient]) -> None:
        client = self._idle_client()
        for player in players:
            assert isinstance(player, RushdeckClient)
            client.token = player.token
            await client.resign(player.race_id)
        self._idle.append(client)

    def _idle_client(self) -> Client:
        """An unused client. Each has one connection, since httpx's pool slows down as it grows."""
        if self._idle:
            return self._idle.pop()
        self._clients.append(Client(self._address.base_url, patience_s=0))
        return self._clients[-1]
