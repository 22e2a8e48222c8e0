"""What the commands that open the database share."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

import click

from rushdeck.infra.db.url import DEFAULT_URL, DatabaseError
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
