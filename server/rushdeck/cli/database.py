"""What the commands that open the database share."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Coroutine
from typing import Any, TypeVar

import click

from rushdeck.features.races.service.heartbeat import set_clock
from rushdeck.infra.db.backup import existing_file
from rushdeck.infra.db.connect import open_database
from rushdeck.infra.db.database import Database
from rushdeck.infra.db.url import DEFAULT_URL, DatabaseError, parse_url
from rushdeck.infra.runtime.clock import Clock
from rushdeck.protocol import Refusal

try:
    from uvloop import new_event_loop
except ImportError:  # There is none for Windows.
    from asyncio import new_event_loop  # type: ignore[assignment]

T = TypeVar("T")

database_option = click.option(
    "--database-url", default=DEFAULT_URL, metavar="URL", help="An SQLite or PostgreSQL database."
)


def run(work: Coroutine[Any, Any, T]) -> T:
    """Run a command's work. What the operator can fix gets one line and no traceback."""
    try:
        with asyncio.Runner(loop_factory=new_event_loop) as runner:
            return runner.run(work)
    except (DatabaseError, Refusal) as error:
        raise click.ClickException(str(error)) from None


@contextlib.asynccontextmanager
async def existing_database(database_url: str) -> AsyncIterator[tuple[Database, Clock]]:
    """With a clock that is set by it."""
    url = parse_url(database_url)
    if url.get_backend_name() == "sqlite":
        try:
            existing_file(url)  # A mistyped path must not become a new, empty database.
        except DatabaseError as error:
            advice = "Name yours with --database-url, or make one with rushdeck migrate."
            raise DatabaseError(f"{error} {advice}") from None
    async with contextlib.aclosing(await open_database(database_url, timeout_s=None)) as db:
        clock = Clock()
        await set_clock(db, clock)
        yield db, clock
