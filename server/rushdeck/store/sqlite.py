"""SQLite: one writing connection and a few reading ones, each kept by a thread."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event

from rushdeck.store.database import Database, T, Work

READERS = 2
_PRAGMAS = (
    "busy_timeout = 5000",
    "journal_mode = WAL",
    "synchronous = FULL",  # Anything less can lose an acknowledged move in a power cut.
    "fullfsync = ON",  # On macOS a plain fsync stops at the drive's cache.
    "foreign_keys = ON",
)


def sqlite_engine(url: URL, begin: str) -> Engine:
    """An engine whose transactions open with `begin`."""
    engine = create_engine(
        url, poolclass=NullPool, hide_parameters=True, connect_args={"check_same_thread": False}
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # The driver would put BEGIN off until a write.
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def open_transaction(conn: Connection) -> None:
        conn.exec_driver_sql(begin)

    return engine


class _Lane:
    """Threads that each keep one connection."""

    def __init__(self, engine: Engine, name: str, threads: int) -> None:
        self._engine = engine
        self._threads = ThreadPoolExecutor(threads, name)
        self._connections: dict[int, Connection] = {}

    async def run(self, work: Work[T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._transact, work)

    def close(self) -> None:
        self._threads.shutdown()
        for conn in self._connections.values():
            conn.close()

    def _transact(self, work: Work[T]) -> T:
        thread = threading.get_ident()
        if thread not in self._connections:
            self._connections[thread] = self._engine.connect()
        conn = self._connections[thread]
        with conn.begin():
            return work(conn)


class SqliteDatabase(Database):
    def __init__(self, url: URL) -> None:
        super().__init__(url, readers=READERS, writers=1)
        self._readers = _Lane(sqlite_engine(url, "BEGIN"), "sqlite-reader", READERS)
        # A transaction that read first and then asked for the lock would fail instead of waiting.
        self._writer = _Lane(sqlite_engine(url, "BEGIN IMMEDIATE"), "sqlite-writer", 1)

    async def _read(self, work: Work[T]) -> T:
        return await self._readers.run(work)

    async def _write(self, work: Work[T]) -> T:
        return await self._writer.run(work)

    async def clock_offset_ms(self) -> int:
        return 0

    async def aclose(self) -> None:
        await asyncio.to_thread(self._readers.close)
        await asyncio.to_thread(self._writer.close)
