"""SQLite, with one writing connection.

Statements that find their pages in memory take microseconds, while a thread must win the GIL back
after every row. So writes and quick reads run on the event loop, and threads do only what can take
long: the commit, which waits for the disk, and reads of any size.
"""

import asyncio
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, cast

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event

from rushdeck.infra.db.commit_thread import CommitThread
from rushdeck.infra.db.database import Database, T, Work, acquire

READERS = 2
LOCK_WAIT_MS = 5000
"""How long to wait for another process, such as `rushdeck admin`, to finish writing."""
_LOCK_POLL_MS = 2
_PRAGMAS = (
    f"busy_timeout = {LOCK_WAIT_MS}",
    "journal_mode = WAL",
    "synchronous = FULL",  # Anything less can lose an acknowledged move in a power cut.
    "fullfsync = ON",  # On macOS a plain fsync stops at the drive's cache.
    "foreign_keys = ON",
    "secure_delete = ON",  # A deleted account must not linger in the file.
    "wal_autocheckpoint = 16000",  # Pages. A checkpoint holds up the next batch, so make few.
    "cache_size = -16384",  # KiB: a page of the log for each of some thousands of live seats.
)


def sqlite_engine(url: URL, begin: str | None) -> Engine:
    """An engine whose transactions open with `begin`, or with None by the caller's own BEGIN."""
    engine = create_engine(
        url, poolclass=NullPool, hide_parameters=True, connect_args={"check_same_thread": False}
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # The driver would delay BEGIN until a write.
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    if begin:
        event.listen(engine, "begin", lambda conn: conn.exec_driver_sql(begin))
    return engine


class SqliteDatabase(Database):
    commit_spacing_s = 0.005

    def __init__(self, url: URL) -> None:
        super().__init__(url, readers=READERS, writers=1)
        self._engine = sqlite_engine(url, begin=None)
        self._reading = ThreadPoolExecutor(READERS, "sqlite-reader")
        self._committing = CommitThread()
        self._readers: dict[int, Connection] = {}
        """By thread."""
        self._writer: Connection | None = None
        self._writer_free = asyncio.Lock()

    async def _read(self, work: Work[T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(
            self._reading, self._read_here, work
        )

    async def _read_quick(self, work: Work[T]) -> T:
        return self._read_here(work)

    async def _write(self, work: Work[T]) -> T:
        await acquire(self._writer_free)
        try:
            conn = await self._begin_writing()
            result = work(conn)
        except BaseException:
            self._end_writing()
            raise
        committed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._committing.commit(driver_connection(conn), partial(self._after_commit, committed))
        await committed
        return result

    async def clock_offset_ms(self) -> int:
        return 0

    async def aclose(self) -> None:
        async with self._writer_free:
            await asyncio.to_thread(self._reading.shutdown)
            self._committing.stop()
            for conn in filter(None, [*self._readers.values(), self._writer]):
                conn.close()

    def _read_here(self, work: Work[T]) -> T:
        thread = threading.get_ident()
        if thread not in self._readers:
            self._readers[thread] = self._engine.connect()
        conn = self._readers[thread]
        driver_connection(conn).execute("BEGIN")
        try:
            return work(conn)
        finally:
            driver_connection(conn).rollback()

    async def _begin_writing(self) -> Connection:
        """IMMEDIATE, since a transaction that read first could not wait for the lock later."""
        if self._writer is None:
            self._writer = self._engine.connect()
            driver_connection(self._writer).execute("PRAGMA busy_timeout = 0")
        loop = asyncio.get_running_loop()
        give_up_at = loop.time() + LOCK_WAIT_MS / 1000
        while True:
            try:
                driver_connection(self._writer).execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if not is_locked(error) or loop.time() >= give_up_at:
                    raise
                await asyncio.sleep(_LOCK_POLL_MS / 1000)
            else:
                return self._writer

    def _after_commit(self, committed: asyncio.Future[None], failure: Exception | None) -> None:
        """Runs even if the writer has been cancelled, since only now is the connection free."""
        if not committed.cancelled():
            if failure:
                committed.set_exception(failure)
            else:
                committed.set_result(None)
        self._end_writing()

    def _end_writing(self) -> None:
        """After a commit that worked, there is nothing to roll back."""
        try:
            if self._writer:
                driver_connection(self._writer).rollback()
        finally:
            self._writer_free.release()


def driver_connection(conn: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, conn.connection.driver_connection)


def is_locked(error: BaseException | None) -> bool:
    return isinstance(error, sqlite3.Error) and error.sqlite_errorname.startswith("SQLITE_BUSY")
