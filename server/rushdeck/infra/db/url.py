"""Database URLs, as people write them."""

from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from rushdeck.infra.db.postgresql_url import BadOption, hosts_of, parse_postgresql_url

DEFAULT_URL = "sqlite:///rushdeck.db"
_EXAMPLES = f"Write it like {DEFAULT_URL} or postgresql://user:password@host/rushdeck."


class DatabaseError(Exception):
    """The database cannot be used. The message is one line for the operator, with no password."""


def parse_url(text: str) -> URL:
    """Pick our driver, whichever one the URL names."""
    scheme, separator, rest = text.strip().partition("://")
    backend = scheme.partition("+")[0].lower()
    try:
        if separator and backend in ("postgres", "postgresql"):
            return parse_postgresql_url(rest)
        url = make_url(text.strip())
    except BadOption as error:
        raise DatabaseError(str(error)) from None
    except (ArgumentError, ValueError):
        raise DatabaseError(f"The database URL cannot be read. {_EXAMPLES}") from None
    if backend == "sqlite":
        return _sqlite(url)
    raise DatabaseError(f"Rushdeck runs on SQLite or PostgreSQL, not {backend}. {_EXAMPLES}")


def describe(url: URL) -> str:
    """For people to read. The query is left out, since it too can hold a password."""
    if url.get_backend_name() == "sqlite":
        return f"sqlite:///{url.database}"
    login = URL.create("postgresql", url.username, url.password).render_as_string()
    return login + ",".join(map(str, hosts_of(url))) + (f"/{url.database}" if url.database else "")


def _sqlite(url: URL) -> URL:
    if url.host or not url.database or url.database == ":memory:":
        raise DatabaseError(
            f"An SQLite URL has three slashes and then a file's path, as in {DEFAULT_URL}."
        )
    return URL.create("sqlite", database=str(Path(url.database).expanduser().absolute()))
