"""Pooled connections that would fail. tests/cluster/test_failover.py has a real standby."""

import asyncio
import contextlib
import time
from types import SimpleNamespace

import asyncpg
import pytest
from sqlalchemy import text

from rushdeck.app.monitoring.store import try_writing
from rushdeck.infra.db import kept_connection, stale_connections
from rushdeck.infra.db.connect import open_database
from rushdeck.infra.db.database import Unavailable
from tests.support.api import eventually
from tests.support.cluster import query
from tests.support.limits import until
from tests.support.proxy import Proxy


def backend(conn):
    return conn.scalar(text("SELECT pg_backend_pid()"))


async def backends(db):
    return [await db.read(backend), await db.write(backend)]


async def test_the_databases_idle_timeout_spares_our_connections(postgresql_url):
    name = postgresql_url.rpartition("/")[2]
    await query(postgresql_url, f"ALTER DATABASE {name} SET idle_session_timeout = '1s'")
    async with contextlib.aclosing(await open_database(postgresql_url)) as db:
        before = await backends(db)
        bystander = await asyncpg.connect(postgresql_url)
        await until(bystander.is_closed)
        assert await backends(db) == before


@pytest.fixture
async def proxy(postgresql_url):
    async with Proxy(postgresql_url) as proxy:
        yield proxy


@pytest.fixture
async def db(proxy):
    async with contextlib.aclosing(await open_database(f"{proxy.url}?sslmode=disable")) as db:
        yield db


async def test_connections_that_were_closed_while_idle_cause_no_error(proxy, db):
    def driver(conn):
        return conn.connection.driver_connection

    before, idle = await backends(db), [await db.read(driver), await db.write(driver)]
    proxy.cut()
    await until(lambda: all(conn.is_closed() for conn in idle))
    assert not set(await backends(db)) & set(before)


async def test_connections_that_a_firewall_may_have_forgotten_are_not_used(proxy, db, monkeypatch):
    before = await backends(db)
    proxy.fall_silent()
    monkeypatch.setattr(stale_connections, "MAX_IDLE_S", -1)
    assert not set(await backends(db)) & set(before)


async def test_connections_are_dropped_when_their_node_stops_taking_writes(db):
    before = await backends(db)
    await db.write(lambda conn: conn.execute(text("SET default_transaction_read_only = on")))
    with pytest.raises(Unavailable):
        await db.write(try_writing)

    async def can_write():
        with contextlib.suppress(Unavailable):
            await db.write(try_writing)
            return True

    await eventually(can_write)
    assert not set(await backends(db)) & set(before)


async def test_the_connection_kept_for_moves_is_replaced_once_it_is_closed(proxy, db):
    kept = await db.write_one_statement(lambda conn: conn.connection.driver_connection)
    before = kept.get_server_pid()
    proxy.cut()
    await until(kept.is_closed)
    assert await db.write_one_statement(backend) != before


async def test_the_kept_connection_is_not_used_if_a_firewall_may_have_forgotten_it(
    proxy, db, monkeypatch
):
    before = await db.write_one_statement(backend)
    proxy.fall_silent()
    later = SimpleNamespace(monotonic=lambda: time.monotonic() + stale_connections.MAX_IDLE_S + 1)
    monkeypatch.setattr(stale_connections, "time", later)
    monkeypatch.setattr(kept_connection, "time", later)
    assert await db.write_one_statement(backend) != before


async def test_a_read_of_one_statement_leaves_other_reads_their_snapshot(db):
    def isolation(conn):
        return conn.scalar(text("SHOW transaction_isolation"))

    for _ in range(10):  # Round the pool.
        assert await db.read_one_statement(isolation) == "read committed"
        assert await db.read_quick(isolation) == "repeatable read"


async def test_the_kept_connection_is_neither_shared_nor_leaked(db):
    for _ in range(20):  # More than the pool has.
        with pytest.raises(ZeroDivisionError):
            await db.write_one_statement(lambda conn: 1 / 0)
        pair = await asyncio.gather(*(db.write_one_statement(backend) for _ in range(2)))
        assert pair[0] != pair[1]
