"""Playing on Colyseus: its matchmaking requests, and its frames of a code, a name and msgpack."""

from collections.abc import Sequence

import httpx
import msgspec
from websockets.frames import Opcode

from rushdeck.loadtest.metrics import Metrics
from rushdeck.loadtest.move_scripts import Script
from rushdeck.loadtest.simulated_client import SimulatedClient
from rushdeck.loadtest.target_server import TargetServer
from rushdeck.loadtest.websocket import WebSocket

JOIN_ROOM = b"\x0a"
ROOM_DATA = b"\x0d"
MOVE, ACK, MOVED = (ROOM_DATA + msgspec.msgpack.encode(name) for name in ("move", "ack", "moved"))


class Ack(msgspec.Struct, gc=False):
    n: int


class Event(msgspec.Struct, gc=False):
    seat: int
    n: int


class Moved(msgspec.Struct, gc=False):
    events: list[Event]


decode_ack = msgspec.msgpack.Decoder(Ack).decode
decode_moved = msgspec.msgpack.Decoder(Moved).decode


class ColyseusClient(SimulatedClient):
    def greet(self, socket: WebSocket) -> None:
        """The server speaks first."""

    def send_move(self, socket: WebSocket, n: int, move: str) -> None:
        socket.send(MOVE + msgspec.msgpack.encode({"n": n, "move": move}), Opcode.BINARY)

    def read(self, message: bytes) -> None:
        if message.startswith(MOVED):
            for event in decode_moved(message[len(MOVED) :]).events:
                self.saw_move(event.seat, event.n)
        elif message.startswith(ACK):
            self.acked(decode_ack(message[len(ACK) :]).n)
        elif message.startswith(JOIN_ROOM) and self.socket:
            self.socket.send(JOIN_ROOM, Opcode.BINARY)
            self.admitted()
        else:
            self.metrics.errors["bad_answer"] += 1


class ColyseusTarget(TargetServer):
    def __init__(self, port: int) -> None:
        self._host = f"127.0.0.1:{port}"
        self._http = httpx.AsyncClient(base_url=f"http://{self._host}/matchmake", trust_env=False)

    async def seat(self, metrics: Metrics, script: Script, seats: int) -> Sequence[SimulatedClient]:
        path, players = "create/race", list[SimulatedClient]()
        for seat in range(seats):
            answer = await self._http.post(path, json={"seats": seats, "seat": seat})
            place = answer.raise_for_status().json()
            path = f"joinById/{place['roomId']}"
            url = "ws://{0}/{processId}/{roomId}?sessionId={sessionId}".format(self._host, **place)
            players.append(ColyseusClient(metrics, players, url, script.line(seat)))
        return players

    async def aclose(self) -> None:
        await self._http.aclose()
