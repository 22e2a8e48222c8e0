"""What a database must be for Rushdeck to work, checked at start so that it fails with a cause."""

import contextlib
import sqlite3

import asyncpg
from sqlalchemy import URL

from rushdeck.infra.db.postgresql_connector import Connector
from rushdeck.infra.db.postgresql_url import connect_timeout_s
from rushdeck.infra.db.url import DatabaseError

MIN_SQLITE = (3, 35)
"""For RETURNING."""
MIN_POSTGRESQL = 14
"""For `idle_session_timeout`, which ends the server lock of a machine that lost power."""
_ENCODINGS = ("UTF8", "SQL_ASCII")  # The second stores any bytes as they come.


def check_sqlite() -> None:
    if sqlite3.sqlite_version_info < MIN_SQLITE:
        raise DatabaseError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and Rushdeck needs "
            f"{MIN_SQLITE[0]}.{MIN_SQLITE[1]} or later. Upgrade it, or use PostgreSQL"
        )


def check_postgresql(conn: asyncpg.Connection) -> None:
    if (major := conn.get_server_version().major) < MIN_POSTGRESQL:
        raise DatabaseError(
            f"it is PostgreSQL {major}, and Rushdeck needs {MIN_POSTGRESQL} or later"
        )
    if (encoding := conn.get_settings().server_encoding) not in _ENCODINGS:
        raise DatabaseError(
            f"its encoding is {encoding}, which cannot hold every name. "
            "Make one with `createdb --encoding UTF8 --template template0`"
        )


async def check_own_sessions(url: URL) -> None:
    """Refuse a pooler in transaction mode, if it shows itself by sharing a backend."""
    # No cache, since named statements would outlive us in a shared backend.
    connector = Connector(url, statement_cache_size=0, command_timeout=connect_timeout_s(url))
    backend = "SELECT pg_backend_pid(), pg_postmaster_start_time()"
    with contextlib.ExitStack() as stack:
        stack.callback((first := await connector.connect()).terminate)
        before = await first.fetchrow(backend)
        if before[0] == first.get_server_pid():  # There is no pooler.
            return
        stack.callback((second := await connector.connect()).terminate)
        if await second.fetchrow(backend) == before or await first.fetchrow(backend) != before:
            raise DatabaseError(
                "its pooler is in transaction mode. Use session mode, or a direct connection"
            )
