"""Runs migrations on the connection that Rushdeck hands over, or on one of its own."""

import asyncio
import os

from alembic import context
from alembic.util import CommandError
from sqlalchemy import Connection

from rushdeck.app.schema import SCHEMA
from rushdeck.infra.db.migrate import with_schema_locked
from rushdeck.infra.db.url import DEFAULT_URL, DatabaseError, parse_url


def run(conn: Connection) -> None:
    context.configure(connection=conn, target_metadata=SCHEMA, render_as_batch=True)
    context.run_migrations()


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
else:
    try:
        url = parse_url(os.environ.get("RUSHDECK_DATABASE_URL", DEFAULT_URL))
        asyncio.run(with_schema_locked(url, run))
    except DatabaseError as error:
        raise CommandError(str(error)) from None
