"""Database URLs, as people write them."""

from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

DEFAULT_URL = "sqlite:///rushdeck.db"
_EXAMPLES = f"Write it like {DEFAULT_URL} or postgresql://user:password@host/rushdeck."


class DatabaseError(Exception):
    """The database cannot be used. The message is one line for the operator, with no password."""


def parse_url(text: str) -> URL:
    """Pick our driver, whichever one the URL names."""
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise DatabaseError(f"The database URL cannot be read. {_EXAMPLES}") from None
    backend = url.drivername.partition("+")[0].lower()
    if backend == "sqlite":
        return _sqlite(url)
    if backend in ("postgres", "postgresql"):
        return _postgresql(url)
    raise DatabaseError(f"Rushdeck runs on SQLite or PostgreSQL, not {backend}. {_EXAMPLES}")


def describe(url: URL) -> str:
    """For people to read. The query is left out, since it too can hold a password."""
    if url.get_backend_name() == "sqlite":
        return f"sqlite:///{url.database}"
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def _sqlite(url: URL) -> URL:
    if url.host or not url.database or url.database == ":memory:":
        raise DatabaseError(
            f"An SQLite URL has three slashes and then a file's path, as in {DEFAULT_URL}."
        )
    return URL.create("sqlite", database=str(Path(url.database).expanduser().absolute()))


def _postgresql(url: URL) -> URL:
    if "@" in f"{url.host}{url.database}":  # The end of the password would be shown as the host.
        raise DatabaseError("In a database URL, write a password's @ as %40 and its / as %2F.")
    query = dict(url.query)
    if "sslmode" in query:
        query["ssl"] = query.pop("sslmode")
    return url.set(drivername="postgresql+asyncpg", query=query)
