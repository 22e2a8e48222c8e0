"""Locks on things that have no row to lock, such as a day that has no deal yet."""

from hashlib import blake2b

from sqlalchemy import BigInteger, Connection, func, literal, select


def lock_name(conn: Connection, name: str) -> None:
    """Held until the transaction ends. On SQLite, writers take turns anyway."""
    if conn.dialect.name == "postgresql":
        key = int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)
        conn.execute(select(func.pg_advisory_xact_lock(literal(key, BigInteger))))
