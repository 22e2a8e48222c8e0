"""Running store functions in transactions.

A store function is plain synchronous code that takes a connection first. Each database has its
own way of running one without holding up the event loop.
"""

import asyncio
import logging
import sqlite3
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

import asyncpg
from sqlalchemy import URL, Connection, exc

from rushdeck.infra.common.topic import Topic
from rushdeck.infra.db.priority import Priority
from rushdeck.protocol import ErrorCode, Refusal

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
Work: TypeAlias = Callable[[Connection], T]

FAILURES = (
    exc.DBAPIError,
    exc.TimeoutError,
    OSError,
    sqlite3.Error,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)
MAX_WAIT_S = 5
"""For a connection, and again for locks. Then a transaction is given up as `Busy`."""
LOCK_RETRY_S = 0.05

_NOTICES = "notices"
_BUGS = (
    exc.IntegrityError,
    exc.ProgrammingError,
    exc.DataError,
    sqlite3.IntegrityError,
    sqlite3.ProgrammingError,
    sqlite3.DataError,
)
_BUG_SQLSTATES = ("21", "22", "23", "42")
"""PostgreSQL's classes for a wrong number of rows, a bad value, a constraint and bad SQL."""


class Unavailable(Refusal):
    """The database did not answer. A write may have been committed even so."""

    MESSAGE = "The server cannot reach its database just now. Try again."

    def __init__(self) -> None:
        super().__init__(ErrorCode.UNAVAILABLE, self.MESSAGE, retry_after_s=1)


class Busy(Unavailable):
    """The transaction got no connection in time, and changed nothing."""

    MESSAGE = "The server's database is too busy just now. Try again."


class Locked(Busy):
    """Another transaction holds a lock that this one needs. It changed nothing."""


def notify(conn: Connection, notice: Hashable) -> None:
    """Publish `notice` in `Database.notices` once this transaction is over. Equal ones merge."""
    conn.info[_NOTICES][notice] = None


def cause_of(failure: BaseException) -> str:
    """The driver's own words, on one line and without the statement."""
    root = getattr(failure, "orig", None) or failure
    words = str(root.__cause__ or root).strip()
    return words.splitlines()[0] if words else type(root).__name__


def _is_bug(failure: BaseException) -> bool:
    """Whether the database answered, and refused a statement that our code got wrong."""
    root = getattr(failure, "orig", None) or failure
    return (
        isinstance(failure, _BUGS)
        or getattr(root, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR
        or (getattr(root, "sqlstate", None) or "").startswith(_BUG_SQLSTATES)
    )


async def acquire(lock: asyncio.Lock | asyncio.Semaphore) -> None:
    """Raise `Busy` after `MAX_WAIT_S`."""
    if not lock.locked():  # Every batch of moves comes here, and a timer is not free.
        await lock.acquire()
        return
    try:
        async with asyncio.timeout(MAX_WAIT_S):
            await lock.acquire()
    except TimeoutError:
        raise Busy from None


@asynccontextmanager
async def slot(slots: asyncio.Semaphore) -> AsyncIterator[None]:
    await acquire(slots)
    try:
        yield
    finally:
        slots.release()


class Database(ABC):
    commit_spacing_s = 0.009
    """How far apart a busy server keeps batches of moves. The dearer a commit, the further."""

    def __init__(self, url: URL, *, readers: int, writers: int) -> None:
        self.url = url
        self.backlog = 0
        """Transactions that are running or waiting."""
        self._read_slots = asyncio.Semaphore(readers)
        self._write_slots = asyncio.Semaphore(writers)
        self._first_slots = asyncio.Semaphore(writers)
        self._priority = Priority()
        self._quiet_until = 0.0
        self._notices: dict[type, Topic[[Any]]] = defaultdict(Topic)

    def notices(self, kind: type[T]) -> Topic[[T]]:
        """What this process's transactions `notify`.

        They are published after a failure too, since its outcome may be unknown. So a notice says
        where to look, and not what is there.
        """
        return self._notices[kind]

    async def read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `work` against one snapshot."""
        with self._in_backlog():
            async with slot(self._read_slots):
                return await self._read(lambda conn: work(conn, *args, **kwargs))

    async def read_quick(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """As `read`, for a few rows found by an index. It does not wait behind long reads."""
        with self._in_backlog():
            return await self._read_quick(lambda conn: work(conn, *args, **kwargs))

    async def read_one_statement(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """As `read_quick`, for work of one statement at most, which needs no transaction."""
        with self._in_backlog():
            return await self._read_one_statement(lambda conn: work(conn, *args, **kwargs))

    async def write(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `work` in one transaction and commit it.

        After a deadlock, or a wait for a lock that has timed out, `work` is run again.
        """
        return await self._retrying(self._write_slots, lambda conn: work(conn, *args, **kwargs))

    async def write_first(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """As `write`, but ahead of the queue: running games do not wait behind new work."""
        return await self._retrying(self._first_slots, lambda conn: work(conn, *args, **kwargs))

    async def try_write(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """As `write_first`, but raise `Locked` after one short wait for a lock."""
        with self._in_backlog():
            async with slot(self._first_slots):
                return await self._commit(lambda conn: work(conn, *args, **kwargs))

    async def write_one_statement(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Ahead of all other writes, for work that notifies nobody and is one statement.

        On PostgreSQL it is its own transaction. That saves two round trips in three, and a process
        that freezes cannot be left holding its locks.
        """
        with self._in_backlog(), self._priority.urgent():
            return await self._write_one_statement(lambda conn: work(conn, *args, **kwargs))

    async def give_way(self) -> None:
        """Call before each step of long work. Steps take turns, after the moves being stored."""
        await self._priority.give_way()

    async def _retrying(self, slots: asyncio.Semaphore, work: Work[T]) -> T:
        """Between tries it holds no connection, so one locked race cannot use them all up."""
        loop = asyncio.get_running_loop()
        give_up_at = loop.time() + MAX_WAIT_S
        while True:
            try:
                with self._in_backlog():
                    async with slot(slots):
                        return await self._commit(work)
            except Locked:
                if loop.time() >= give_up_at:
                    raise
            await asyncio.sleep(LOCK_RETRY_S)

    async def _commit(self, work: Work[T]) -> T:
        notices: dict[Hashable, None] = {}

        def collecting_notices(conn: Connection) -> T:
            conn.info[_NOTICES] = notices
            return work(conn)

        try:
            return await self._write(collecting_notices)
        finally:
            for notice in notices:
                self._notices[type(notice)].publish(notice)

    @contextmanager
    def _in_backlog(self) -> Iterator[None]:
        self.backlog += 1
        try:
            yield
        except FAILURES as failure:
            if _is_bug(failure):
                raise
            if time.monotonic() >= self._quiet_until:
                self._quiet_until = time.monotonic() + 5
                log.error("The database failed: %s", cause_of(failure))
            raise Unavailable from failure
        finally:
            self.backlog -= 1

    @abstractmethod
    async def _read(self, work: Work[T]) -> T: ...

    async def _read_quick(self, work: Work[T]) -> T:
        return await self._read(work)

    async def _read_one_statement(self, work: Work[T]) -> T:
        return await self._read_quick(work)

    @abstractmethod
    async def _write(self, work: Work[T]) -> T: ...

    async def _write_one_statement(self, work: Work[T]) -> T:
        return await self._write(work)

    @abstractmethod
    async def clock_offset_ms(self) -> int:
        """How far the database's clock is ahead of this machine's."""

    @abstractmethod
    async def aclose(self) -> None: ...
