"""A pooled connection that stays checked out from one statement to the next.

Taking one from the pool and giving it back costs more than a batch of moves does.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from rushdeck.infra.db import stale_connections

KEEP_S = 1
"""Then it goes back through the pool, whose checks replace it after a failover."""


class _Kept(NamedTuple):
    conn: AsyncConnection
    taken_at: float

    @property
    def is_usable(self) -> bool:
        assert self.conn.sync_connection is not None
        driver = self.conn.sync_connection.connection.driver_connection
        is_recent = time.monotonic() - self.taken_at < KEEP_S
        return is_recent and driver is not None and not driver.is_closed()

    async def release(self) -> None:
        """The pool would take one that has lain here for long as just used, and hand it out."""
        if time.monotonic() - self.taken_at > stale_connections.MAX_IDLE_S:
            await self.conn.invalidate()
        await self.conn.close()


class KeptConnection:
    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        self._idle: _Kept | None = None

    @asynccontextmanager
    async def autocommitting(self) -> AsyncIterator[AsyncConnection]:
        """A caller who finds it in use gets another from the pool."""
        if self._idle and not self._idle.is_usable:
            await self.aclose()
        kept, self._idle = self._idle, None
        kept = kept or _Kept(await self._engine.connect(), time.monotonic())
        try:
            yield kept.conn
            self._idle = self._idle or kept
        finally:
            if self._idle is not kept:
                await asyncio.shield(kept.conn.close())

    async def aclose(self) -> None:
        kept, self._idle = self._idle, None
        if kept:
            await asyncio.shield(kept.release())
