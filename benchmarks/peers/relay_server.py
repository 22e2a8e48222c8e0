"""The baseline: Starlette passing messages on. It checks nothing and stores nothing."""

import sys
import time
from collections import defaultdict
from contextlib import suppress

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketDisconnected


class Move(msgspec.Struct, gc=False):
    n: int
    move: str


decode = msgspec.json.Decoder(Move).decode
encode = msgspec.json.Encoder().encode
rooms: defaultdict[str, dict[int, WebSocket]] = defaultdict(dict)
began = time.monotonic()


async def relay(socket: WebSocket) -> None:
    room, seat = rooms[socket.path_params["room"]], socket.path_params["seat"]
    await socket.accept()
    await socket.receive_text()
    room[seat] = socket
    with suppress(WebSocketDisconnect, WebSocketDisconnected):
        await socket.send_text('{"type":"state","race":{"status":"running"},"n":0}')
        while True:
            move = decode(await socket.receive_text())
            at_ms = int((time.monotonic() - began) * 1000)
            ack = {"type": "ack", "n": move.n, "move": move.move, "at_ms": at_ms}
            await socket.send_text(encode(ack).decode())
            event = {"seat": seat, "n": move.n, "at_ms": at_ms}
            moved = encode({"type": "moved", "events": [event]}).decode()
            for rival in tuple(room.values()):
                if rival is not socket:
                    await rival.send_text(moved)
    del room[seat]


if __name__ == "__main__":
    uvicorn.run(
        Starlette(routes=[WebSocketRoute("/{room}/{seat:int}", relay)]),
        host="127.0.0.1",
        port=int(sys.argv[1]),
        loop="uvloop",
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        log_level="warning",
    )
