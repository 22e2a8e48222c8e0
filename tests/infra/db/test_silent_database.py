"""PostgreSQL's machine vanishes without closing a connection, and another takes its address."""

import asyncio
import contextlib

import psutil
import pytest

from rushdeck.app.monitoring.store import try_writing
from rushdeck.infra.db import connect, database
from rushdeck.infra.db.connect import open_database
from rushdeck.infra.db.database import Unavailable
from rushdeck.infra.db.postgresql import WRITERS
from tests.support.api import PATIENCE_S
from tests.support.proxy import Proxy


async def test_one_timeout_replaces_every_connection_and_closing_waits_for_none(
    postgresql_url, caplog
):
    async with Proxy(postgresql_url) as proxy:
        db = await open_database(f"{proxy.url}?sslmode=disable", timeout_s=2)
        async with contextlib.aclosing(db):
            await asyncio.gather(*(db.write(try_writing) for _ in range(WRITERS)))
            proxy.fall_silent()
            with pytest.raises(Unavailable):
                await db.write(try_writing)
            await db.write(try_writing)
            proxy.fall_silent()
    assert caplog.messages == ["The database failed: TimeoutError"]


async def test_while_postgresql_is_frozen_every_request_gets_503(
    postgresql, postgresql_url, start_server, monkeypatch
):
    monkeypatch.setattr(database, "MAX_WAIT_S", 0.5)
    monkeypatch.setattr(connect.open_database, "__defaults__", (1.5,))
    server = await start_server(postgresql_url)
    (player,) = await server.guests(1)
    paths = [f"/races/{(await server.race([player]))['id']}", "/races", "/me", "/me/tokens"]
    with frozen(postgresql):
        async with asyncio.timeout(PATIENCE_S):
            answers = await asyncio.gather(*(server.refused("GET", p, player) for p in paths * 5))
    assert answers == [(503, "unavailable")] * 20


@contextlib.contextmanager
def frozen(postgresql):
    """SIGSTOP for the tests' own server and its backends."""
    postmaster = psutil.Process(
        int((postgresql.folder / "data/postmaster.pid").read_text().split()[0])
    )
    postmaster.suspend()
    processes = [postmaster, *postmaster.children()]
    try:
        for process in processes[1:]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in processes:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.resume()
