"""From a URL to a database that is ready for use."""

from rushdeck.infra.db.database import Database
from rushdeck.infra.db.migrate import migrate
from rushdeck.infra.db.postgresql import PostgresqlDatabase
from rushdeck.infra.db.sqlite import SqliteDatabase
from rushdeck.infra.db.url import parse_url

STATEMENT_TIMEOUT_S = 15


async def open_database(text: str, timeout_s: float | None = STATEMENT_TIMEOUT_S) -> Database:
    """Migrate the database to this version and open it. Raises DatabaseError if it cannot."""
    url = parse_url(text)
    await migrate(url)
    if url.get_backend_name() == "sqlite":
        return SqliteDatabase(url)
    return PostgresqlDatabase(url, timeout_s)
