"""Clients that flood, stall their reading, never say hello and send garbage.

A habit is a function that misbehaves for one connection (a visit), and returns how it ended.
"""

import asyncio
import os
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from dataclasses import dataclass

import msgspec
from websockets.frames import Frame, Opcode

from rushdeck.client import Client
from rushdeck.client.address import Address
from rushdeck.client.errors import Unreachable
from rushdeck.loadtest.websocket import WebSocket
from rushdeck.protocol import Hello, MakeMove

VARIANT = "thieves-rush"
TARGET_SEATS = 20
FRAMES_PER_WRITE = 100
CUT_OFF = "cut off"
STALLED_HELLOS_PER_S = 15
"""Under the rate limit, so that only a full outbox can close the socket."""


def _frame(message: object, opcode: Opcode = Opcode.TEXT) -> bytes:
    data = message if isinstance(message, bytes) else msgspec.json.encode(message)
    return Frame(opcode, data).serialize(mask=True)


HELLO = _frame(Hello())
NONSENSE = _frame(b"{?") + _frame(b"[" * 40) + _frame(b"\0\xff", Opcode.BINARY)


@dataclass(frozen=True)
class TargetRace:
    """An open race with many seats, so that each `state` is large and costly."""

    server: str
    race_id: str
    token: str

    @classmethod
    async def for_each_seat(cls, server: str) -> list["TargetRace"]:
        tokens = []
        async with Client(server) as client:
            for seat in range(TARGET_SEATS):
                client.token = None
                await client.sign_up(f"Vandal {seat}")
                tokens.append(client.token or "")
                if seat == 0:
                    race = await client.create_race(
                        VARIANT, seats=TARGET_SEATS, open=True, countdown_s=0
                    )
                await client.join(race.id)
                await client.ready(race.id)
        return [cls(server, race.id, token) for token in tokens]

    async def connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        return await asyncio.open_connection("127.0.0.1", int(self.server.rpartition(":")[2]))


class _HostileSocket(WebSocket):
    def __init__(self, target: TargetRace) -> None:
        self._close_code: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        url = Address.parse(target.server).socket_url(target.race_id)
        super().__init__(url, lambda message: None, self._close_code.set_result)

    async def say(self, first: bytes, again: bytes, every_s: float, *, reads: bool = True) -> str:
        await self.open()
        with closing(self):
            transport, data = self._transport, first
            if not reads:
                transport.pause_reading()
            while not self._close_code.done():
                if not transport.is_closing() and not transport.get_write_buffer_size():
                    transport.write(data)
                    data = again
                await asyncio.wait([self._close_code], timeout=every_s)
            return f"close {self._close_code.result()}"


async def floods_moves(target: TargetRace) -> str:
    move = _frame(MakeMove(1, "d"))
    return await _HostileSocket(target).say(
        _frame(Hello(target.token)), move * FRAMES_PER_WRITE, 0.001
    )


async def floods_hellos(target: TargetRace) -> str:
    return await _HostileSocket(target).say(HELLO, HELLO * FRAMES_PER_WRITE, 0.001)


async def floods_nonsense(target: TargetRace) -> str:
    return await _HostileSocket(target).say(HELLO, NONSENSE * FRAMES_PER_WRITE, 0.001)


async def floods_requests(target: TargetRace) -> str:
    """Send 1,000 requests, each as soon as the last is answered. Returns the last status."""
    reader, writer = await target.connect()
    with closing(writer):
        for _ in range(1000):
            writer.write(b"GET /api/v1/races/%b HTTP/1.1\r\n\r\n" % target.race_id.encode())
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
    return f"status {head.split()[1].decode()}"


async def stalls_reading(target: TargetRace) -> str:
    return await _HostileSocket(target).say(HELLO, HELLO, 1 / STALLED_HELLOS_PER_S, reads=False)


async def never_says_hello(target: TargetRace) -> str:
    return await _HostileSocket(target).say(b"", b"", 60)


async def sends_broken_frames(target: TargetRace) -> str:
    return await _HostileSocket(target).say(HELLO, os.urandom(8192), 0.01)


async def sends_random_bytes(target: TargetRace) -> str:
    reader, writer = await target.connect()
    with closing(writer):
        writer.write(os.urandom(8192))
        return f"status {(await reader.readline())[9:12].decode()}"


Habit = Callable[[TargetRace], Awaitable[str]]
HABITS: dict[Habit, int] = {
    floods_moves: 4,
    floods_hellos: 2,
    floods_nonsense: 4,
    floods_requests: 2,
    stalls_reading: 4,
    never_says_hello: 500,
    sends_broken_frames: 10,
    sends_random_bytes: 10,
}
"""How many clients have each habit."""


async def keep_visiting(
    habit: Habit, target: TargetRace, pause_s: float, endings: Counter[str]
) -> None:
    while True:
        ending = CUT_OFF
        with suppress(Unreachable, ConnectionError, asyncio.IncompleteReadError):
            ending = await habit(target)
        endings[ending] += 1
        await asyncio.sleep(pause_s)
