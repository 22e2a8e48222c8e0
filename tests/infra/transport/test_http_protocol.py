"""What one HTTP connection can hold up."""

import asyncio
import contextlib
import json
from socket import IPPROTO_TCP, TCP_NODELAY, create_connection, fromfd
from urllib.parse import urlsplit

import psutil
import pytest

from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.transport.uvicorn import http_protocol as connection
from rushdeck.infra.transport.uvicorn.http_protocol import MAX_HEAD_BYTES, MAX_PIPELINED
from tests.support.api import PATIENCE_S, eventually

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
SIGN_UP = b"POST /api/v1/players HTTP/1.1\r\nHost: x\r\n"
CHUNKED = SIGN_UP + b"Transfer-Encoding: chunked\r\n\r\n"
HANDSHAKE = (
    b"GET /api/v1/races/x/ws HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


@pytest.fixture
async def hasty_server(sqlite_url, start_server):
    return await start_server(sqlite_url, limits=Limits(request_timeout_s=0.2))


@contextlib.asynccontextmanager
async def opened(server, first=b""):
    """`first` is sent before the server's loop can turn, so it is in time on any machine."""
    raw = create_connection(("127.0.0.1", urlsplit(server.url).port))
    raw.sendall(first)
    reader, writer = await asyncio.open_connection(sock=raw)
    try:
        async with asyncio.timeout(PATIENCE_S):
            yield reader, writer
    finally:
        writer.transport.abort()


async def failure(reader):
    """The status and code of the last answer on a connection."""
    head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body)["error"]["code"]


async def test_a_connection_that_says_nothing_is_closed(hasty_server):
    async with opened(hasty_server) as (reader, _):
        assert await reader.read() == b""


@pytest.mark.parametrize("before", [b"", HEALTH], ids=["first", "pipelined"])
async def test_a_head_that_never_ends_is_refused(hasty_server, before):
    async with opened(hasty_server, before + b"GET /healthz HTTP/1.1\r\nHost:") as (reader, _):
        if before:
            await reader.readuntil(b"ok\n")
        assert await failure(reader) == (408, "too_slow")


@pytest.mark.parametrize(
    ("request_", "drip"),
    [
        (HEALTH + b"GET /", b"a"),
        (HEALTH, b"\r\n"),
        (b"GET /healthz HTTP/1.1\r\nContent-Length: 99999\r\n\r\n", b"a"),
    ],
    ids=["head", "blank lines", "unwanted body"],
)
async def test_dripping_bytes_does_not_keep_a_connection(hasty_server, request_, drip):
    async with opened(hasty_server, request_) as (reader, writer):
        await reader.readuntil(b"ok\n")
        closed = asyncio.create_task(reader.read())
        while not closed.done():
            writer.write(drip)
            await asyncio.wait([closed], timeout=0.05)
        with contextlib.suppress(ConnectionError):
            await closed


async def test_idle_connections_and_sockets_outlast_the_time_for_a_head(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(request_timeout_s=1))
    socket = await server.socket(await server.race(await server.guests(1)))
    async with opened(server) as (reader, writer):
        writer.write(b"GET /healthz HTTP/1.1\r\nContent-Length: 2\r\n\r\n")
        await reader.readuntil(b"ok\n")
        writer.write(b"{}")
        async with opened(server) as (silent, _):
            await silent.read()
        writer.write(HEALTH)
        assert b" 200 " in await reader.readuntil(b"ok\n")
    assert (await socket.hello())["race"]["status"] == "running"


@pytest.mark.parametrize(
    "request_",
    [
        b"GET /%b HTTP/1.1\r\n\r\n" % (b"a" * MAX_HEAD_BYTES),
        b"GET / HTTP/1.1\r\n%b\r\n" % (b"A: b\r\n" * (MAX_HEAD_BYTES // 6 + 1)),
        b"GET / HTTP/1.1\r\nCookie: %b" % (b"a" * 1_000_000),
        CHUNKED + b"0\r\nTrailer: %b" % (b"a" * 1_000_000),
    ],
    ids=["path", "many headers", "endless header", "endless trailer"],
)
async def test_a_head_has_a_bounded_size(sqlite_server, request_):
    async with opened(sqlite_server) as (reader, writer):
        writer.write(request_)
        assert await failure(reader) == (431, "too_large")


async def test_a_large_head_within_the_bound_is_served_again_and_again(sqlite_server):
    for _ in range(3):
        cookie = {"Cookie": "a" * (MAX_HEAD_BYTES - 1000)}
        assert (await sqlite_server.http.get("/healthz", headers=cookie)).is_success


@pytest.mark.parametrize(
    "request_",
    [
        b"hello\r\n\r\n",
        b"\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03",
        b"GET /\xff HTTP/1.1\r\n\r\n",
        b"GET http://x HTTP/1.1\r\n\r\n",
        b"CONNECT x:1 HTTP/1.1\r\n\r\n",
        b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",
        SIGN_UP + b"Content-Length: -1\r\n\r\n",
        CHUNKED + b"nonsense\r\n",
    ],
    ids=["words", "TLS", "not ASCII", "no path", "CONNECT", "HTTP/2", "length", "chunk"],
)
async def test_malformed_http_gets_the_usual_error_and_no_warning(sqlite_server, caplog, request_):
    async with opened(sqlite_server) as (reader, writer):
        writer.write(request_)
        assert await failure(reader) == (400, "bad_request")
    assert (await sqlite_server.http.get("/healthz")).is_success
    assert caplog.messages == []


async def test_an_offer_of_http_2_is_declined_without_losing_the_body(sqlite_server):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    response = await sqlite_server.request("POST", "/players", headers=offer, json={"name": "Ada"})
    assert response.json()["player"]["name"] == "Ada"


async def test_pipelined_requests_are_answered_up_to_a_bound(sqlite_server):
    async with opened(sqlite_server) as (reader, writer):
        writer.write(HEALTH * MAX_PIPELINED)
        for _ in range(MAX_PIPELINED):
            await reader.readuntil(b"ok\n")
        writer.write(HEALTH * MAX_PIPELINED * 3)
        with contextlib.suppress(ConnectionError):
            assert (await reader.read()).count(b"ok\n") <= MAX_PIPELINED


async def test_a_client_that_never_reads_its_answers_is_dropped(sqlite_server, monkeypatch):
    monkeypatch.setattr(connection, "STALLED_READER_S", 0.1)
    async with opened(sqlite_server) as (_, writer):
        writer.transport.pause_reading()

        async def is_dropped():
            writer.write(b"GET /openapi.json HTTP/1.1\r\n\r\n" * 2)
            return writer.transport.is_closing()

        monkeypatch.setattr(connection, "MAX_PIPELINED", 10**6)
        await eventually(is_dropped)


async def test_small_writes_are_not_delayed_on_asyncios_own_loop(sqlite_server):
    assert isinstance(asyncio.get_running_loop(), asyncio.BaseEventLoop)  # uvloop's is not one.
    async with opened(sqlite_server, HEALTH) as (reader, writer):
        await reader.readuntil(b"ok\n")
        client = writer.get_extra_info("sockname")
        (accepted,) = (c for c in psutil.Process().net_connections() if c.raddr == client)
        with fromfd(accepted.fd, accepted.family, accepted.type) as servers_end:
            assert servers_end.getsockopt(IPPROTO_TCP, TCP_NODELAY)


@pytest.mark.parametrize(
    ("head", "refusal"),
    [
        (SIGN_UP, (413, "too_large")),
        (b"POST /nothing/here HTTP/1.1\r\nConnection: close\r\n", (404, "not_found")),
    ],
    ids=["too large", "unwanted"],
)
async def test_a_client_that_sends_its_whole_body_before_it_reads_gets_the_answer(
    sqlite_server, head, refusal
):
    async with opened(sqlite_server) as (reader, writer):
        writer.write(head + b"Content-Length: 20000000\r\n\r\n" + b" " * 20_000_000)
        await writer.drain()
        assert await failure(reader) == refusal


async def test_httpx_is_told_that_5_mb_are_too_large(sqlite_server):
    refusal = await sqlite_server.refused("POST", "/players", content=b" " * 5_000_000)
    assert refusal == (413, "too_large")


async def test_a_refused_body_is_not_read_for_ever(hasty_server):
    head = SIGN_UP + b"Content-Length: 999999999999\r\n\r\n"
    async with opened(hasty_server, head + b" " * 20_000) as (reader, writer):
        assert await failure(reader) == (413, "too_large")

        async def is_dropped():
            writer.write(b" " * 1000)
            return writer.transport.is_closing()

        await eventually(is_dropped)


@pytest.mark.parametrize(
    "headers",
    [{"Cookie": "a" * (MAX_HEAD_BYTES - 1000)}, {f"X-{number}": "a" for number in range(200)}],
    ids=["long", "many"],
)
async def test_a_handshake_may_be_as_large_as_any_other_head(sqlite_server, headers):
    race = await sqlite_server.race(await sqlite_server.guests(1))
    socket = await sqlite_server.socket(race, additional_headers=headers)
    assert socket.state["race"]["id"] == race["id"]


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        (b"Host: x", b"Cookie: " + b"a" * MAX_HEAD_BYTES, (431, "too_large")),
        (b"Version: 13", b"Version: 8", (400, "bad_request")),
        (b"Sec-WebSocket-Key", b"Key", (400, "bad_request")),
        (b"Host: x", b"Content-Length: 5", (400, "bad_request")),
        (b"GET", b"POST", (400, "bad_request")),
    ],
    ids=["too large", "version", "no key", "body", "method"],
)
async def test_a_bad_handshake_gets_the_usual_error(sqlite_server, old, new, refusal):
    async with opened(sqlite_server, HANDSHAKE) as (reader, _):
        assert b" 101 " in await reader.readline()
    async with opened(sqlite_server, HANDSHAKE.replace(old, new)) as (reader, _):
        assert await failure(reader) == refusal
