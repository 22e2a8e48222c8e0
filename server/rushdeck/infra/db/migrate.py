"""Bringing a database to this version's schema, safely when several processes try at once."""

import asyncio
import contextlib
import os
import time
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, NullPool, event, func, select
from sqlalchemy.exc import OperationalError

from rushdeck.infra.db.database import FAILURES, T, cause_of
from rushdeck.infra.db.postgresql import postgresql_engine
from rushdeck.infra.db.postgresql_url import connect_timeout_s
from rushdeck.infra.db.requirements import check_postgresql, check_sqlite
from rushdeck.infra.db.sqlite import is_locked, sqlite_engine
from rushdeck.infra.db.url import DatabaseError, describe

_LOCK = 0x72757368_00000001
_TLS_CLOSE_S = 0.1
_SQLITE_WAIT_S = 120
_SQLITE_RETRY_S = 0.05
_IN_WHEEL = Path(__file__).parent / "migrations"
_IN_CHECKOUT = Path(__file__).parents[4] / "migrations"


async def migrate(url: URL, revision: str = "head") -> str | None:
    """Upgrade, and return the revision that the database is then at."""
    if url.get_backend_name() == "sqlite":
        # Look first: SQLite has one lock, and a running server's moves would wait for it.
        async with explaining_failures(url):
            current = await asyncio.to_thread(_on_sqlite, url, "BEGIN", _revision_of)
        if current == ScriptDirectory.from_config(_config()).as_revision_number(revision):
            return current
    return await with_schema_locked(url, lambda conn: _upgrade(conn, revision))


async def with_schema_locked(url: URL, work: Callable[[Connection], T]) -> T:
    """Run `work` in one transaction that no other migration can overlap: Alembic takes no lock."""
    async with explaining_failures(url):
        if url.get_backend_name() == "sqlite":
            return await asyncio.to_thread(_on_sqlite, url, "BEGIN IMMEDIATE", work)
        return await _on_postgresql(url, work)


@contextlib.asynccontextmanager
async def explaining_failures(url: URL) -> AsyncIterator[None]:
    """Turn a failure to use the database into one line for the operator."""
    try:
        yield
    except (*FAILURES, DatabaseError) as failure:
        cause = cause_of(failure)
        if isinstance(failure, TimeoutError):
            cause = f"no answer within {connect_timeout_s(url)} s"
        # asyncpg does not wait for a refused TLS connection to close, and uvloop logs a traceback
        # if that happens while the loop itself is closing.
        await asyncio.sleep(_TLS_CLOSE_S)
        raise DatabaseError(f"Cannot use the database {describe(url)}: {cause}") from None


def _on_sqlite(url: URL, begin: str, work: Callable[[Connection], T]) -> T:
    check_sqlite()
    path = Path(url.database or "")
    if not path.parent.is_dir():
        raise DatabaseError(f"the folder {path.parent} does not exist")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise DatabaseError("it is read-only")
    engine = sqlite_engine(url, begin)
    # Altering a table copies and drops it, which foreign keys would refuse or cascade.
    event.listen(engine, "connect", lambda raw, _: raw.execute("PRAGMA foreign_keys = OFF"))
    # Another migration may outlast SQLite's own wait, and two that switch a new file to WAL
    # together do not wait at all.
    give_up_at = time.monotonic() + _SQLITE_WAIT_S
    while True:
        try:
            with engine.begin() as conn:
                return work(conn)
        except OperationalError as failure:
            if not is_locked(failure.orig) or time.monotonic() >= give_up_at:
                raise
        time.sleep(_SQLITE_RETRY_S)


async def _on_postgresql(url: URL, work: Callable[[Connection], T]) -> T:
    conn = await postgresql_engine(url, poolclass=NullPool).connect()
    try:
        check_postgresql((await conn.get_raw_connection()).driver_connection)
        await conn.execute(select(func.pg_advisory_xact_lock(_LOCK)))
        result = await conn.run_sync(work)
        await conn.commit()
        return result
    finally:
        await conn.close()


def _config() -> Config:
    config = Config()
    location = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT
    config.set_main_option("script_location", str(location).replace("%", "%%"))
    return config


def _revision_of(conn: Connection) -> str | None:
    return MigrationContext.configure(conn).get_current_revision()


def _upgrade(conn: Connection, revision: str) -> str | None:
    config = _config()
    config.attributes["connection"] = conn
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    current = _revision_of(conn)
    if current is not None and current not in known:
        raise DatabaseError(f"a newer Rushdeck made it (schema {current}), so upgrade this one")
    command.upgrade(config, revision)
    return _revision_of(conn)
