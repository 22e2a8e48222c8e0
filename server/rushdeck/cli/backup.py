"""`rushdeck backup`."""

import os
from datetime import UTC, datetime
from pathlib import Path

import click

from rushdeck.infra.db.backup import back_up
from rushdeck.infra.db.url import DEFAULT_URL, DatabaseError, describe, parse_url


@click.command()
@click.argument("name", metavar="TARGET", type=click.Path())
@click.option("--database-url", default=DEFAULT_URL, metavar="URL", help="The SQLite database.")
@click.option("--overwrite", is_flag=True, help="Replace TARGET if it exists.")
def backup(name: str, database_url: str, overwrite: bool) -> None:
    """Copy an SQLite database to TARGET, even while it is served.

    If TARGET is a folder, the copy goes inside it under a name with the time.
    """
    target = Path(os.path.expanduser(name))
    if os.path.isdir(target) or name.endswith(("/", os.sep)):
        target /= f"rushdeck-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.db"
    try:
        url = parse_url(database_url)
        if url.get_backend_name() != "sqlite":
            raise DatabaseError("This backs up SQLite. For PostgreSQL, use pg_dump.")
        if os.path.exists(target) and not overwrite:
            raise DatabaseError(f"{target} exists. Choose another name, or add --overwrite.")
        back_up(url, target)
    except DatabaseError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Backed up {describe(url)} to {target} ({target.stat().st_size:,} bytes, checked).")
