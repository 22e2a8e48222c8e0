"""A lock that keeps a second server off a database, unless both have a broker.

It ends with its process, so a crash leaves nothing to clean up.
"""

import asyncio
import contextlib
import sqlite3
import time
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Protocol

from sqlalchemy import URL, NullPool, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from rushdeck.infra.db.database import FAILURES, cause_of
from rushdeck.infra.db.migrate import explaining_failures, with_schema_locked
from rushdeck.infra.db.postgresql import postgresql_engine
from rushdeck.infra.db.requirements import check_own_sessions
from rushdeck.infra.db.url import DatabaseError, describe

RENEW_EVERY_S = 1
LAPSE_S = 4
"""A machine that loses power closes no connection, so PostgreSQL ends a silent one after this."""
RETRY_S = 0.1

ADVISORY_LOCK_ID = 0x72757368_00000002
_READ_ONLY = select(func.current_setting("transaction_read_only"))


class InUse(DatabaseError):
    """Another process holds a conflicting lock."""


class _Lock(Protocol):
    timeout_s: float
    """Long enough for a process that has just stopped or crashed to lose its lock."""
    advice: str

    async def hold(self) -> bool:
        """Take the lock, or renew it. False if another process has it."""

    async def release(self) -> None: ...


@contextlib.asynccontextmanager
async def hold_server_lock(
    url: URL, *, shared: bool = False, on_loss: Callable[[], None] = lambda: None
) -> AsyncIterator[None]:
    """Raises InUse at the start, or else at the end after calling `on_loss`.

    Shared locks, which only PostgreSQL has, do not conflict with each other.
    """
    is_sqlite = url.get_backend_name() == "sqlite"
    if not is_sqlite:
        async with explaining_failures(url):
            await check_own_sessions(url)  # The lock belongs to a session.
    await with_schema_locked(url, lambda conn: None)  # It explains why a database cannot be used.
    lock = FileLock(url) if is_sqlite else AdvisoryLock(url, shared)
    in_use = InUse(f"Another Rushdeck server is using {describe(url)}. {lock.advice}")
    try:
        try:
            if not await _wait_for(lock):
                raise in_use
        except (*FAILURES, sqlite3.Error) as failure:
            raise DatabaseError(f"Cannot lock {describe(url)}: {cause_of(failure)}") from None
        keeping = asyncio.create_task(_keep(lock, on_loss))
        try:
            yield
            if keeping.done():
                raise in_use
        finally:
            keeping.cancel()
            await asyncio.wait([keeping])
    finally:
        await lock.release()


async def _wait_for(lock: _Lock) -> bool:
    give_up_at = time.monotonic() + lock.timeout_s
    while True:
        is_last_try = time.monotonic() >= give_up_at
        if await lock.hold():
            return True
        if is_last_try:
            return False
        await asyncio.sleep(RETRY_S)


async def _keep(lock: _Lock, on_loss: Callable[[], None]) -> None:
    """The lock goes when the database restarts, and another process may then be quicker."""
    while True:
        await asyncio.sleep(RENEW_EVERY_S)
        try:
            if not await _wait_for(lock):
                return on_loss()
        except FAILURES:
            await lock.release()


class FileLock:
    """An empty database beside the real one, since SQLite knows how to lock on every system."""

    timeout_s = 1.5
    advice = "SQLite serves one process: for more, use PostgreSQL and --broker-url."

    def __init__(self, url: URL) -> None:
        self._path = f"{Path(url.database or '').resolve()}-lock"
        self._file: sqlite3.Connection | None = None

    async def hold(self) -> bool:
        self._file = self._file or sqlite3.connect(self._path, timeout=0, isolation_level=None)
        try:
            if not self._file.in_transaction:
                self._file.execute("PRAGMA journal_mode = OFF")
                self._file.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        return self._file.in_transaction

    async def release(self) -> None:
        if self._file:
            self._file.close()


class AdvisoryLock:
    timeout_s = LAPSE_S + 0.5
    advice = "To share it, give every server the same --broker-url."

    def __init__(self, url: URL, shared: bool) -> None:
        self._engine = postgresql_engine(
            url, LAPSE_S, poolclass=NullPool, isolation_level="AUTOCOMMIT"
        )
        self._take = func.pg_try_advisory_lock_shared if shared else func.pg_try_advisory_lock
        self._conn: AsyncConnection | None = None
        self._is_held = False

    async def hold(self) -> bool:
        if self._conn and self._is_held:
            if await self._conn.scalar(_READ_ONLY) == "off":
                return True
            await self.release()  # After a failover, the lock that counts is on the new primary.
        if self._conn is None:
            self._conn = await self._engine.connect()
            await self._conn.exec_driver_sql(f"SET idle_session_timeout = '{LAPSE_S}s'")
        self._is_held = bool(await self._conn.scalar(select(self._take(ADVISORY_LOCK_ID))))
        return self._is_held

    async def release(self) -> None:
        conn, self._conn, self._is_held = self._conn, None, False
        if conn:
            with contextlib.suppress(*FAILURES):
                await conn.close()
