"""`rushdeck admin`."""

import click


@click.command()
def admin() -> None:
    raise NotImplementedError
