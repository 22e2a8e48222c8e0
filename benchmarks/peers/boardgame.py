"""Playing on boardgame.io: its lobby requests, and Socket.IO's packets on a plain WebSocket."""

from collections.abc import Sequence

import httpx
import msgspec

from rushdeck.loadtest.metrics import Tally
from rushdeck.loadtest.move_scripts import Script
from rushdeck.loadtest.simulated_client import Member
from rushdeck.loadtest.target_server import Venue
from rushdeck.loadtest.websocket import Wire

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


# The event's name, the match, the whole state, and what the log has gained.
decode_update = msgspec.json.Decoder(
    tuple[str, str, msgspec.Raw, list[LogEntry]], strict=False
).decode


class BoardgameMember(Member):
    seat = 0
    match_id = credentials = ""

    def greet(self, wire: Wire) -> None:
        wire.send(CONNECT)

    def send_move(self, wire: Wire, n: int, move: str) -> None:
        seat = str(self.seat)
        call = {"type": "play", "args": (n, move), "playerID": seat}
        action = {"type": "MAKE_MOVE", "payload": {**call, "credentials": self.credentials}}
        wire.send(EVENT + msgspec.json.encode(("update", action, 0, self.match_id, seat)))

    def read(self, message: bytes) -> None:
        if message.startswith(UPDATE):
            for entry in decode_update(message[len(EVENT) :])[3]:
                seat, n = entry.action.payload.seat, entry.action.payload.args[0]
                if seat == self.seat:
                    self.acked(n)
                else:
                    self.heard(seat, n)
        elif message.startswith(SYNC):
            self.admitted()
        elif message.startswith(CONNECT) and self.wire:
            sync = ("sync", self.match_id, str(self.seat), self.credentials)
            self.wire.send(EVENT + msgspec.json.encode(sync))
        elif message == PING and self.wire:
            self.wire.send(PONG)


class BoardgameVenue(Venue):
    def __init__(self, port: int) -> None:
        self._url = f"ws://127.0.0.1:{port}/socket.io/?EIO=4&transport=websocket"
        lobby = f"http://127.0.0.1:{port}/games/race"
        self._http = httpx.AsyncClient(base_url=lobby, trust_env=False)

    async def seat(self, tally: Tally, script: Script, seats: int) -> Sequence[Member]:
        match_id, players = await self._post("create", "matchID", numPlayers=seats), list[Member]()
        for seat in range(seats):
            player = BoardgameMember(tally, players, self._url, script.line(seat))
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
