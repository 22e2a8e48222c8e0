"""Bad input to a real server is the client's fault: no 5xx, no close code 1011, no traceback."""

import asyncio
import contextlib
import json
import re
from random import Random
from urllib.parse import quote

import msgspec
import pytest
from websockets.frames import Frame, Opcode

from rushdeck.app.route_table import OPERATIONS
from rushdeck.infra.runtime.limits import Limits
from tests.fuzz import hostile
from tests.support.scenes import Scene

UPGRADE = (
    "GET /api/v1/races/{}/ws HTTP/1.1\r\nHost: here\r\nOrigin: http://here\r\n"
    "Upgrade: websocket\r\nConnection: Upgrade\r\nX-Forwarded-For: ::1\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
SIGN_UP = (
    "POST /api/v1/players?a=b HTTP/1.1\r\nHost: here\r\nOrigin: http://here\r\n"
    'Accept-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\nc\r\n{"name":"?"}\r\n0\r\n\r\n'
)
READ = (
    "GET {} HTTP/1.1\r\nHost: here\r\nAuthorization: Bearer rd_0\r\nIf-None-Match: *\r\n"
    "Range: bytes=0-9\r\nX-Request-Id: 1\r\nX-Forwarded-For: ::1\r\n\r\n"
)


def spoilt_requests(operation, scene):
    """Good requests but for one part of the path, the query or the body: target and body."""

    def path(**changes):
        return re.sub(
            r"{(\w+)}", lambda part: (scene.path_parts | changes)[part[1]], operation.path
        )

    def names(parameter):
        shape = operation.parameters.get(parameter)
        return [field.encode_name for field in msgspec.structs.fields(shape)] if shape else []

    body = scene.body(operation.name)
    for text in (quote(text, safe="", errors="surrogatepass") for text in hostile.TEXTS):
        yield from ((path(**{name: text}), body) for name in operation.path_parameters)
        yield from ((f"{path()}?{name}={text}", body) for name in names("query"))
    hashes = operation.name in ("set_password", "sign_in")  # Too slow for every value.
    values = ["a\0" * 4, "\ud800" * 8] if hashes else hostile.VALUES
    valid = body or {}
    yield from ((path(), valid | {name: value}) for name in names("body") for value in values)


def spoilt(random, data):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(data))
        scrap = random.choice(hostile.TEXTS).encode(errors="surrogatepass")
        scrap = random.choice([scrap, random.randbytes(1), b"%ff", b"%00", b"["])
        data = data[:at] + scrap + data[at + random.randrange(3) :]
    return data


@contextlib.asynccontextmanager
async def connection(server):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.http.base_url.port)
    with contextlib.closing(writer):
        yield reader, writer


async def status_of(server, method, target, token, body):
    """Over a bare connection, since an HTTP client would tidy the target."""
    content = json.dumps(body) if body else ""
    async with connection(server) as (reader, writer):
        head = f"{method} {target} HTTP/1.0\r\nAuthorization: Bearer {token}\r\n"
        writer.write(f"{head}Content-Length: {len(content)}\r\n\r\n{content}".encode())
        return int((await reader.read()).split()[1])


@pytest.mark.parametrize("setting", ["archived", "round_open"])
async def test_no_value_in_any_part_of_any_route_is_a_fault(postgresql_url, start_server, setting):
    """On PostgreSQL, which fails on values that SQLite would just not find."""
    server = await start_server(postgresql_url, limits=Limits().without_rates())
    scene = await Scene.set(server, setting)
    statuses = {
        (operation.method, target, str(body)): await status_of(
            server, operation.method, target, scene.owner.token, body
        )
        for operation in OPERATIONS
        if ("/tournaments" in operation.path) == (setting == "round_open")
        for target, body in spoilt_requests(operation, scene)
    }
    assert [request for request, status in statuses.items() if status >= 500] == []
    assert {200, 201, 400, 404} <= set(statuses.values())


async def test_no_spoilt_request_or_handshake_is_a_fault(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(request_timeout_s=1))
    race = await server.race(await server.guests(1))
    good = [UPGRADE.format(race["id"]), SIGN_UP]
    good += [READ.format(path) for path in (f"/api/v1/races/{race['id']}", "/", "/js/main.js")]
    random = Random(0)

    async def first_line(data):
        async with connection(server) as (reader, writer):
            writer.write(data)
            return await reader.readline()

    requests = [spoilt(random, request.encode()) for request in good * 100]
    lines = await asyncio.gather(*map(first_line, requests))
    assert [data for data, line in zip(requests, lines, strict=True) if b" 5" in line] == []
    assert {b"101", b"200", b"400"} <= {line[9:12] for line in lines}


async def test_no_spoilt_frame_is_a_fault(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits().without_rates())
    (player,) = await server.guests(1)
    race = await server.race([player])
    hello = json.dumps({"type": "hello", "token": player.token}).encode()
    random, close_codes = Random(0), set()

    def frame(opcode, data, fin=True):
        """Masked with zeros, so that what is spoilt in it is what the server reads."""
        plain = Frame(opcode, data, fin).serialize(mask=False)
        return bytes([plain[0], plain[1] | 0x80, 0, 0, 0, 0]) + plain[2:]

    good = frame(Opcode.TEXT, b'{"type":"move",', fin=False) + frame(Opcode.PING, b"?")
    good += frame(Opcode.CONT, b'"n":1,"move":"d"}') + frame(Opcode.BINARY, b"?")
    for _ in range(150):
        socket = await server.connect(race)
        socket.raw.transport.write(frame(Opcode.TEXT, hello) + spoilt(random, good))
        socket.raw.transport.write(frame(Opcode.CLOSE, (1000).to_bytes(2)))
        socket.raw.transport.write_eof()
        close_codes.add(await socket.close_code())
    assert 1011 not in close_codes
    assert {1000, 1002} <= close_codes
    await server.socket(race, player)
