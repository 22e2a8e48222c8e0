"""Locks for things that have no row, such as a day that has no deal yet."""

from hashlib import blake2b

from sqlalchemy import BigInteger, Connection, bindparam, func, select

_LOCK = select(func.pg_advisory_xact_lock(bindparam("key", type_=BigInteger)))


def lock_name(conn: Connection, name: str) -> None:
    """Held until the transaction ends. SQLite has only one writer at a time anyway."""
    if conn.dialect.name == "postgresql":
        key = int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)
        conn.execute(_LOCK, {"key": key})
