"""`rushdeck migrate`."""

import click

from rushdeck.cli.database import database_option, run
from rushdeck.infra.db import migrate as migrations
from rushdeck.infra.db.url import describe, parse_url


@click.command()
@database_option
def migrate(database_url: str) -> None:
    """Bring the database up to this version's schema."""

    async def upgrade() -> None:
        url = parse_url(database_url)
        click.echo(f"{describe(url)} is at schema {await migrations.migrate(url)}.")

    run(upgrade())
