"""PostgreSQL through asyncpg. Store functions run on the event loop, yielding at each statement."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Any

from sqlalchemy import URL, Connection, event, exc, text
from sqlalchemy.engine import AdaptedConnection, ExceptionContext
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from rushdeck.infra.db.database import MAX_WAIT_S, Database, Locked, T, Work, slot
from rushdeck.infra.db.kept_connection import KeptConnection
from rushdeck.infra.db.postgresql_connector import Connector
from rushdeck.infra.db.stale_connections import replace_stale_connections

READERS = 2
QUICK_READERS = 4
WRITERS = 4
DEADLOCK_TRIES = 5
_DEADLOCK, _LOCK_TIMEOUT = "40P01", "55P03"
_SETTINGS = {
    # The pools keep their connections, and one that the database closes as we take it would fail.
    "idle_session_timeout": "0",
    # Frees the races of a process that has frozen inside a transaction.
    "idle_in_transaction_session_timeout": "10s",
    # Short, since a transaction holds a connection while it waits. `Database` tries it again.
    "lock_timeout": "250ms",
}


def postgresql_engine(url: URL, timeout_s: float | None = None, **options: Any) -> AsyncEngine:
    """`timeout_s` bounds each statement."""
    connector = Connector(url, _SETTINGS if timeout_s else None, command_timeout=timeout_s)
    engine = create_async_engine(
        "postgresql+asyncpg://", async_creator=connector.connect, hide_parameters=True, **options
    )
    event.listen(engine.sync_engine, "handle_error", _invalidate_pool_on_timeout)
    event.listen(engine.sync_engine, "close", _terminate_if_idle)
    return engine


def _invalidate_pool_on_timeout(context: ExceptionContext) -> None:
    """After a failover every pooled connection is dead, and each would cost its own timeout."""
    if isinstance(context.original_exception, TimeoutError):
        context.invalidate_pool_on_disconnect = True


def _terminate_if_idle(connection: AdaptedConnection, _: object) -> None:
    """An orderly close waits for an answer. It is needed only to cancel a long statement.

    Those that run outside a transaction are short, and are left to finish.
    """
    if not connection.driver_connection.is_in_transaction():
        connection.driver_connection.terminate()


class PostgresqlDatabase(Database):
    def __init__(self, url: URL, timeout_s: float | None) -> None:
        super().__init__(url, readers=READERS, writers=WRITERS)
        self._reading = postgresql_engine(
            url, timeout_s, pool_size=READERS + QUICK_READERS, isolation_level="REPEATABLE READ"
        )
        # Last in, first out, so that batch after batch goes to one warm backend.
        self._writing = postgresql_engine(
            url, timeout_s, pool_size=WRITERS + 2, pool_timeout=MAX_WAIT_S, pool_use_lifo=True
        )
        replace_stale_connections(self._reading, self._writing)
        self._autocommitting = self._reading.execution_options(isolation_level="AUTOCOMMIT")
        self._kept = KeptConnection(self._writing)
        self._quick_read_slots = asyncio.Semaphore(QUICK_READERS)

    async def _read(self, work: Work[T]) -> T:
        async with self._reading.connect() as conn:
            return await conn.run_sync(work)

    async def _read_quick(self, work: Work[T]) -> T:
        async with slot(self._quick_read_slots):
            return await self._read(work)

    async def _read_one_statement(self, work: Work[T]) -> T:
        async with slot(self._quick_read_slots), self._autocommitting.connect() as conn:
            return await conn.run_sync(work)

    async def _write(self, work: Work[T]) -> T:
        return await _transact(self._writing.begin, work)

    async def _write_one_statement(self, work: Work[T]) -> T:
        return await _transact(self._kept.autocommitting, work)

    async def clock_offset_ms(self) -> int:
        return await self.read_quick(_measure_offset_ms)

    async def aclose(self) -> None:
        await self._kept.aclose()
        await self._reading.dispose()
        await self._writing.dispose()


async def _transact(
    begin: Callable[[], AbstractAsyncContextManager[AsyncConnection]], work: Work[T]
) -> T:
    tries = 1
    while True:
        try:
            async with begin() as conn:
                return await conn.run_sync(work)
        except exc.DBAPIError as error:
            sqlstate = getattr(error.orig, "sqlstate", None)
            if sqlstate == _LOCK_TIMEOUT:
                raise Locked from None
            if sqlstate != _DEADLOCK or tries == DEADLOCK_TRIES:
                raise
            tries += 1


def _measure_offset_ms(conn: Connection) -> int:
    def sample() -> tuple[float, float]:
        asked = time.time()
        theirs = conn.scalar(text("SELECT extract(epoch FROM clock_timestamp())::float8"))
        answered = time.time()
        return answered - asked, theirs - (asked + answered) / 2

    _, offset_s = min(sample() for _ in range(5))  # The quickest round trip is the most accurate.
    return round(offset_s * 1000)
