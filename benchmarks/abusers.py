"""Clients that ask for the costliest things there are, from one address, as fast as is allowed.

Each runs until it is cancelled, and counts how its requests were answered.
"""

import asyncio
import contextlib
import json
import socket
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from benchmarks.large_races import MAX_SEATS, VARIANT, Owner, add_running_races, count_running_races
from rushdeck.infra.db.connect import open_database
from rushdeck.infra.runtime.limits import Limits
from rushdeck.protocol import MAX_EVENTS

ADDRESS = "127.9.0.1"
BURST = 700
RETRY_S = 0.2
"""After a refusal. Sixteen loops that are all refused then stay within the rate of requests."""
LOOPS = Limits().max_requests_per_address
EXPIRE_AFTER_MS = 7000
"""Early in the measured time, which follows the set-up and the warm-up."""


@dataclass
class Target:
    owners: list[Owner]
    longest_game: str
    largest_race: str
    full_open_race: str = ""
    port: int = 0
    database_url: str = ""
    answers: Counter[str] = field(default_factory=Counter)

    async def send(self, method: str, path: str, token: str = "", **body: Any) -> Any:
        """Send a request, and return its stream reader and writer."""
        data = json.dumps(body).encode() if body else b""
        head = f"{method} /api/v1{path} HTTP/1.1\r\nHost: here\r\nConnection: close\r\n"
        head += f"Authorization: Bearer {token}\r\n" if token else "Accept-Encoding: gzip\r\n"
        reader, writer = await asyncio.open_connection(
            "127.0.0.1", self.port, local_addr=(ADDRESS, 0)
        )
        writer.write(f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data)
        return reader, writer

    async def ask(self, method: str, path: str, token: str = "", **body: Any) -> bytes:
        """Ask until the answer is a success, and return the last piece of it."""
        while True:
            reader, writer = await self.send(method, path, token, **body)
            with contextlib.closing(writer):
                status, last = (await reader.readline())[9:12].decode(), b""
                while piece := await reader.read(2**20):
                    last = (last + piece)[-(2**16) :]
            self.answers[status] += 1
            if status.startswith("2"):
                return last.partition(b"\r\n\r\n")[2]
            await asyncio.sleep(RETRY_S)

    async def post(self, path: str, token: str = "", **body: Any) -> Any:
        return json.loads(await self.ask("POST", path, token, **body))

    async def keep_getting(self, path: Callable[[int], str]) -> None:
        numbers = count()

        async def loop() -> None:
            while True:
                await self.ask("GET", path(next(numbers)))

        await asyncio.gather(*(loop() for _ in range(LOOPS)))


async def asks_for_replays_and_hangs_up(target: Target) -> None:
    path = f"/races/{target.longest_game}/replay"
    while True:
        sent = await asyncio.gather(*(target.send("GET", path) for _ in range(BURST)))
        await asyncio.sleep(0.3)
        for _, writer in sent:
            writer.close()
        target.answers["hung up"] += BURST
        await asyncio.sleep(BURST / Limits().requests_per_s)


async def reads_the_largest_replay(target: Target) -> None:
    await target.keep_getting(lambda _: f"/races/{target.largest_race}/replay")


async def reads_its_last_boards(target: Target) -> None:
    await target.keep_getting(
        lambda n: f"/races/{target.largest_race}/replay/{n % 100}/{MAX_EVENTS}"
    )


async def analyses_it(target: Target) -> None:
    await target.keep_getting(lambda _: f"/races/{target.largest_race}/analysis")


async def opens_exports_and_reads_nothing(target: Target) -> None:
    owner, stalled = target.owners[1], []
    for _ in range(Limits().exports_per_hour):
        stalled.append(await target.send("GET", f"/players/{owner.player.id}/export", owner.token))
        transport = stalled[-1][1].transport
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        transport.pause_reading()
        target.answers["left unread"] += 1
    await asyncio.Event().wait()


async def races_the_longest_ghost(target: Target) -> None:
    token = (await target.post("/players", name="Abuser"))["token"]
    ghost = {"race_id": target.longest_game, "seat": 0}
    while True:
        race = await target.post("/races", token, variant=VARIANT, ghost=ghost, countdown_s=0)
        for action in ("ready", "resign"):
            await target.post(f"/races/{race['id']}/{action}", token)


async def starts_hard_bots(target: Target) -> None:
    async def as_guest(number: int) -> None:
        token = (await target.post("/players", name=f"Abuser {number}"))["token"]
        for _ in range(Limits().max_races_per_player):
            race = await target.post("/races", token, variant=VARIANT, countdown_s=0)
            await target.post(f"/races/{race['id']}/bots", token, strength="hard")
            await target.post(f"/races/{race['id']}/ready", token)

    await asyncio.gather(*map(as_guest, range(10)))
    await asyncio.Event().wait()


async def greets_a_full_open_race(target: Target) -> None:
    await asyncio.gather(*(_keep_greeting(target, target.full_open_race) for _ in range(100)))


async def watches_the_largest_race(target: Target) -> None:
    await _keep_greeting(target, target.largest_race)


async def lists_full_lobbies(target: Target) -> None:
    await target.keep_getting(lambda _: "/races?limit=200")


async def repeats_ready_on_every_seat(target: Target) -> None:
    await asyncio.gather(*(_keep_readying(target, owner.token) for owner in target.owners))


async def changes_a_lobby_before_unread_sockets(target: Target) -> None:
    host, *guests = [
        (await target.post("/players", name=f"Abuser {n}"))["token"] for n in range(MAX_SEATS)
    ]
    race = await target.post("/races", host, variant=VARIANT, seats=MAX_SEATS)
    path = f"/races/{race['id']}"
    for guest in guests:
        await target.ask("POST", f"{path}/join", guest)
    async with contextlib.AsyncExitStack() as stack:
        for _ in range(Limits().max_sockets_per_address):
            unread = await _connect(target, race["id"])
            stack.callback(unread.transport.abort)
            await unread.send('{"type": "hello"}')
            unread.transport.pause_reading()
        while True:
            for action in ("leave", "join"):
                await target.ask("POST", f"{path}/{action}", guests[-1])


async def leaves_3000_races_to_expire(target: Target) -> None:
    async with contextlib.aclosing(await open_database(target.database_url)) as db:
        at_first = await db.read(count_running_races, target.owners[0])
        while True:
            await asyncio.sleep(1)
            running = await db.read(count_running_races, target.owners[0])
            target.answers["expired"] = at_first - running


async def _start_3000_races(target: Target) -> None:
    """They are written straight to the database, whose lock no client could hold."""
    async with contextlib.aclosing(await open_database(target.database_url)) as db:
        ends_at = time.time_ns() // 1_000_000 + EXPIRE_AFTER_MS
        for _ in range(30):
            await db.write(add_running_races, target.owners[:1], 100, ends_at)


def _connect(target: Target, race_id: str) -> connect:
    url = f"ws://127.0.0.1:{target.port}/api/v1/races/{race_id}/ws"
    return connect(url, proxy=None, max_size=None, local_addr=(ADDRESS, 0))


async def _keep_readying(target: Target, token: str) -> None:
    while True:
        async with _connect(target, target.full_open_race) as opened:
            opened.transport.pause_reading()
            with contextlib.suppress(ConnectionClosed):
                await opened.send(json.dumps({"type": "hello", "token": token}))
                while True:
                    await opened.send('{"type": "ready"}')
                    target.answers["sent"] += 1
                    await asyncio.sleep(0.5)  # So that 100 are within the address's rate.
        await asyncio.sleep(1)


async def _keep_greeting(target: Target, race_id: str) -> None:
    while True:
        async with _connect(target, race_id) as opened:
            with contextlib.suppress(ConnectionClosed):
                while True:
                    await opened.send('{"type": "hello"}')
                    target.answers[json.loads(await opened.recv())["type"]] += 1
                    await asyncio.sleep(0.05)  # Within a socket's rate.
        await asyncio.sleep(1)


Abuse = Callable[[Target], Awaitable[None]]
ABUSES: list[Abuse] = [
    asks_for_replays_and_hangs_up,
    reads_the_largest_replay,
    reads_its_last_boards,
    analyses_it,
    opens_exports_and_reads_nothing,
    races_the_longest_ghost,
    starts_hard_bots,
    greets_a_full_open_race,
    watches_the_largest_race,
    lists_full_lobbies,
    repeats_ready_on_every_seat,
    changes_a_lobby_before_unread_sockets,
    leaves_3000_races_to_expire,
]
SET_UPS: dict[Abuse | None, Abuse] = {leaves_3000_races_to_expire: _start_3000_races}
"""What must be in the database before an abuse is measured."""
