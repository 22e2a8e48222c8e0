"""Playing on boardgame.io: its lobby requests, and Socket.IO's packets on a plain WebSocket."""

from collections.abc import Sequence

import httpx
import msgspec

from rushdeck.loadtest.metrics import Metrics
from rushdeck.loadtest.move_scripts import Script
from rushdeck.loadtest.simulated_client import SimulatedClient
from rushdeck.loadtest.target_server import TargetServer
from rushdeck.loadtest.websocket import WebSocket

PING, PONG = b"2", b"3"
CONNECT, EVENT = b"40/race,", b"42/race,"
UPDATE, SYNC = EVENT + b'["update"', EVENT + b'["sync"'


class Payload(msgspec.Struct, gc=False):
    seat: int = msgspec.field(name="playerID")
    args: tuple[int, str]


class Action(msgspec.Struct, gc=False):
    payload: Payload


class LogEntry(msgspec.Struct, gc=False):
    action: Action


# The event's name, the match, the whole state, and the new log entries.
decode_update = msgspec.json.Decoder(
    tuple[str, str, msgspec.Raw, list[LogEntry]], strict=False
).decode


class BoardgameClient(SimulatedClient):
    seat = 0
    match_id = credentials = ""

    def greet(self, socket: WebSocket) -> None:
        socket.send(CONNECT)

    def send_move(self, socket: WebSocket, n: int, move: str) -> None:
        seat = str(self.seat)
        call = {"type": "play", "args": (n, move), "playerID": seat}
        action = {"type": "MAKE_MOVE", "payload": {**call, "credentials": self.credentials}}
        socket.send(EVENT + msgspec.json.encode(("update", action, 0, self.match_id, seat)))

    def read(self, message: bytes) -> None:
        if message.startswith(UPDATE):
            for entry in decode_update(message[len(EVENT) :])[3]:
                seat, n = entry.action.payload.seat, entry.action.payload.args[0]
                if seat == self.seat:
                    self.acked(n)
                else:
                    self.saw_move(seat, n)
        elif message.startswith(SYNC):
            self.admitted()
        elif message.startswith(CONNECT) and self.socket:
            sync = ("sync", self.match_id, str(self.seat), self.credentials)
            self.socket.send(EVENT + msgspec.json.encode(sync))
        elif message == PING and self.socket:
            self.socket.send(PONG)


class BoardgameTarget(TargetServer):
    def __init__(self, port: int) -> None:
        self._url = f"ws://127.0.0.1:{port}/socket.io/?EIO=4&transport=websocket"
        lobby = f"http://127.0.0.1:{port}/games/race"
        self._http = httpx.AsyncClient(base_url=lobby, trust_env=False)

    async def seat(self, metrics: Metrics, script: Script, seats: int) -> Sequence[SimulatedClient]:
        match_id, players = (
            await self._post("create", "matchID", numPlayers=seats),
            list[SimulatedClient](),
        )
        for seat in range(seats):
            player = BoardgameClient(metrics, players, self._url, script.line(seat))
            player.seat, player.match_id = seat, match_id
            player.credentials = await self._post(
                f"{match_id}/join", "playerCredentials", playerID=str(seat), playerName=f"P{seat}"
            )
            players.append(player)
        return players

    async def aclose(self) -> None:
        await self._http.aclose()

    async def _post(self, path: str, field: str, **body: object) -> str:
        return str((await self._http.post(path, json=body)).raise_for_status().json()[field])
