"""Moving everything from SQLite to PostgreSQL, in one transaction that checks itself."""

import contextlib
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from hashlib import blake2b
from typing import Any, Literal

from alembic.runtime.migration import MigrationContext
from sqlalchemy import URL, Connection, NullPool, Table, delete, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from rushdeck.infra.db.backup import existing_file
from rushdeck.infra.db.database import FAILURES, cause_of
from rushdeck.infra.db.migrate import migrate
from rushdeck.infra.db.postgresql import postgresql_engine
from rushdeck.infra.db.schema import Schema
from rushdeck.infra.db.server_lock import InUse, hold_server_lock
from rushdeck.infra.db.sqlite import sqlite_engine
from rushdeck.infra.db.url import DatabaseError, describe

ROWS_PER_BATCH = 5000
_UNFIT_VALUES = (TypeError, ValueError, OverflowError)
"""SQLite lets any column hold anything, so a file that was edited by hand may have these."""

Stage = Literal["Copying", "Checking"]
OnProgress = Callable[[Stage, int, int], None]
"""Called with the stage, its rows done so far, and the total."""


async def copy_database(
    source: URL, target: URL, schema: Schema, must_be_empty: Table, on_progress: OnProgress
) -> dict[str, int]:
    """Return how many rows each table has. After any failure the target has none of them.

    The target's rows are replaced, unless it has any in `must_be_empty`.
    """
    if source.get_backend_name() != "sqlite" or target.get_backend_name() != "postgresql":
        raise DatabaseError("This copies from SQLite to PostgreSQL: name them in that order.")
    existing_file(source)
    async with _unserved(source), _unserved(target):
        try:
            with sqlite_engine(source, "BEGIN").begin() as reading:
                revision = MigrationContext.configure(reading).get_current_revision()
                if revision is None:
                    raise DatabaseError(f"{source.database} is not a Rushdeck database.")
                if revision != await migrate(target):
                    advice = "Run `rushdeck migrate` on it first."
                    raise DatabaseError(f"{source.database} is at schema {revision}. {advice}")
                async with postgresql_engine(target, poolclass=NullPool).begin() as writing:
                    await _clear(writing, target, schema, must_be_empty)
                    return await _Copy(reading, writing, schema, on_progress).run()
        except FAILURES as failure:
            raise DatabaseError(f"The copy failed: {cause_of(failure)}") from None


@contextlib.asynccontextmanager
async def _unserved(url: URL) -> AsyncIterator[None]:
    async with contextlib.AsyncExitStack() as stack:
        try:
            await stack.enter_async_context(hold_server_lock(url))
        except InUse:
            message = f"A server is using {describe(url)}. Stop it, or moves would be lost."
            raise DatabaseError(message) from None
        yield


async def _clear(conn: AsyncConnection, url: URL, schema: Schema, must_be_empty: Table) -> None:
    """A server that was tried out on the target leaves unplayed deals, which are no loss."""
    if await conn.scalar(select(must_be_empty).limit(1)):
        advice = "Copy into an empty database."
        raise DatabaseError(f"{describe(url)} already has {must_be_empty.name}. {advice}")
    for table in reversed(schema.sorted_tables):
        await conn.execute(delete(table))


class _Copy:
    def __init__(
        self, source: Connection, target: AsyncConnection, schema: Schema, on_progress: OnProgress
    ) -> None:
        self._source, self._target, self._on_progress = source, target, on_progress
        self._tables = schema.sorted_tables
        self._counts = {
            table.name: source.execute(select(func.count()).select_from(table)).scalar_one()
            for table in self._tables
        }
        self._done: dict[Stage, int] = {"Copying": 0, "Checking": 0}

    async def run(self) -> dict[str, int]:
        digests = {table: await self._copy(table) for table in self._tables}
        for table, digest in digests.items():
            if await self._digest_copy(table) != digest:
                raise DatabaseError(f"The copy of {table.name} differs, so nothing was kept.")
            await self._continue_ids(table)
        await self._target.execute(text("ANALYZE"))
        return self._counts

    async def _copy(self, table: Table) -> int:
        driver: Any = (await self._target.get_raw_connection()).driver_connection
        copy_records, digest = driver.copy_records_to_table, 0
        try:
            for rows in self._source.execute(select(table)).partitions(ROWS_PER_BATCH):
                records = [tuple(row) for row in rows]
                await copy_records(table.name, records=records, columns=table.c.keys())
                digest += _digest(records)
                self._advance("Copying", len(rows))
        except (*FAILURES, *_UNFIT_VALUES) as failure:
            raise DatabaseError(f"The copy of {table.name} failed: {cause_of(failure)}") from None
        return digest

    async def _digest_copy(self, table: Table) -> int:
        digest = 0
        async with self._target.stream(select(table)) as result:
            async for rows in result.partitions(ROWS_PER_BATCH):
                digest += _digest(rows)
                self._advance("Checking", len(rows))
        return digest

    async def _continue_ids(self, table: Table) -> None:
        if (column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, column.name)
            following = func.coalesce(func.max(column), 0) + 1
            await self._target.execute(select(func.setval(sequence, following, False)))

    def _advance(self, stage: Stage, rows: int) -> None:
        self._done[stage] += rows
        self._on_progress(stage, self._done[stage], sum(self._counts.values()))


def _digest(rows: Iterable[Sequence[Any]]) -> int:
    """A sum, so that the order of the rows does not matter."""
    return sum(
        int.from_bytes(blake2b(repr(tuple(row)).encode(), digest_size=16).digest()) for row in rows
    )
