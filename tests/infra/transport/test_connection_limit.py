"""The limit on one address's TCP connections."""

import asyncio
import contextlib

import pytest

from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.transport.uvicorn import connection_limit, http_protocol
from rushdeck.infra.transport.uvicorn.connection_limit import UNPACED_BURST, ConnectionLimit
from rushdeck.infra.transport.uvicorn.server import LOOPBACK, parse_proxies
from tests.support.api import eventually

CROWDED = "127.0.0.2"


@pytest.fixture
async def server(sqlite_url, start_server):
    """It trusts 127.0.0.1, as by default."""
    return await start_server(sqlite_url, limits=Limits(max_connections_per_address=2))


@pytest.fixture
async def ask(server):
    """Open a connection and keep it. Returns its first answer, or what there is of one."""

    async def ask(address):
        port = server.http.base_url.port
        reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=(address, 0))
        stack.callback(writer.close)
        writer.write(b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n")
        try:
            return await reader.readuntil(b"ok\n"), writer
        except asyncio.IncompleteReadError as closed:
            return closed.partial, writer
        except ConnectionError:
            return b"", writer

    with contextlib.ExitStack() as stack:
        yield ask


async def is_served(ask, address=CROWDED):
    answer, writer = await ask(address)
    if not (served := answer.startswith(b"HTTP/1.1 200")):
        writer.close()
    return served


async def test_a_connection_over_the_limit_is_refused_until_another_closes(ask):
    (_, first), _ = await ask(CROWDED), await ask(CROWDED)
    answer, _ = await ask(CROWDED)
    assert answer.startswith(b"HTTP/1.1 429")
    assert b"retry-after: 1" in answer
    assert b'"rate_limited"' in answer
    assert await is_served(ask, "127.0.0.3")
    first.close()
    await eventually(lambda: is_served(ask))
    assert not await is_served(ask)


async def test_a_websocket_counts_once_until_its_connection_closes(server, ask):
    race = await server.race(await server.guests(1))
    socket = await server.socket(race, local_addr=(CROWDED, 0))
    assert [await is_served(ask) for _ in range(2)] == [True, False]
    socket.drop()
    await eventually(lambda: is_served(ask))
    assert not await is_served(ask)


async def test_refused_connections_that_stay_open_are_bounded_too(ask, monkeypatch):
    monkeypatch.setattr(http_protocol, "LINGER_S", 60)
    statuses = [(await ask(CROWDED))[0][9:12] for _ in range(5)]
    assert statuses == [b"200", b"200", b"429", b"429", b""]


async def test_a_trusted_proxy_is_not_counted(ask):
    assert [await is_served(ask, "127.0.0.1") for _ in range(3)] == [True] * 3


@pytest.mark.parametrize(
    ("proxies", "first", "second", "is_admitted"),
    [
        ("none", "2001:db8::1", "2001:db8::2", False),
        ("none", "2001:db8::1", "2001:db8:0:1::1", True),
        ("none", "192.0.2.1", "::ffff:192.0.2.1", False),
        ("none", "fe80::1%eth0", "fe80::2%eth0", False),
        ("none", "127.0.0.1", "127.0.0.1", False),
        ("10.0.0.0/8", "10.1.2.3", "10.1.2.3", True),
        ("*", "2001:db8::1", "2001:db8::1", True),
    ],
)
def test_what_counts_as_one_address(proxies, first, second, is_admitted):
    limit = ConnectionLimit(1, parse_proxies(proxies))
    assert limit.take(first)
    assert bool(limit.take(second)) is is_admitted


def delays_ms(limit, host, count):
    assert all(limit.take(host) for _ in range(count))
    return [round(limit.first_read_delay_s(host, now=0) * 1000) for _ in range(count)]


def test_an_addresss_burst_of_connections_is_read_one_by_one():
    limit = ConnectionLimit(100, LOOPBACK, percent=20)
    assert delays_ms(limit, CROWDED, UNPACED_BURST + 3) == [0] * UNPACED_BURST + [2, 4, 6]
    assert delays_ms(limit, "127.0.0.3", 1) == [0]
    assert limit.first_read_delay_s(CROWDED, now=1) == 0


@pytest.mark.parametrize(("host", "percent"), [("127.0.0.1", 20), (CROWDED, 100)])
def test_a_proxy_or_a_lifted_limit_is_not_paced(host, percent):
    assert set(delays_ms(ConnectionLimit(100, LOOPBACK, percent), host, 100)) == {0}


def test_connections_that_have_closed_delay_no_others():
    limit = ConnectionLimit(100, LOOPBACK, percent=20)
    limit.take(CROWDED)
    for _ in range(100):
        release = limit.take(CROWDED)
        assert limit.first_read_delay_s(CROWDED, now=0) == 0
        release()


async def test_a_connection_whose_first_read_was_put_off_works_as_any_other(
    server, ask, monkeypatch
):
    race = await server.race(await server.guests(1))
    monkeypatch.setattr(connection_limit, "UNPACED_BURST", 0)
    assert await is_served(ask)
    socket = await server.socket(race, local_addr=(CROWDED, 0))
    assert socket.state["race"]["id"] == race["id"]
