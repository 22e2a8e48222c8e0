"""PostgreSQL's machine vanishes without closing a connection, and another takes its address."""

import asyncio
import contextlib

import pytest

from rushdeck.app.monitoring.store import try_writing
from rushdeck.infra.db.connect import open_database
from rushdeck.infra.db.database import Unavailable
from rushdeck.infra.db.postgresql import WRITERS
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
