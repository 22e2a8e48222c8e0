"""`rushdeck admin`."""

import click

from rushdeck.cli.admin import actions, lookup, service_keys, upkeep


@click.group(
    commands=[*lookup.COMMANDS, *actions.COMMANDS, *upkeep.COMMANDS, *service_keys.COMMANDS]
)
def admin() -> None:
    """Look after players and results. Servers may keep running.

    PLAYER is a name or an id. RACE is an id or a link.
    """
