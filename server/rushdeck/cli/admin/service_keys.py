"""The commands of `rushdeck admin` that concern service keys."""

from collections.abc import Awaitable, Callable

import click

from rushdeck.cli.database import database_option, existing_database, run
from rushdeck.features.accounts.service.service_keys import ServiceKeys
from rushdeck.infra.common.times import to_datetime


@click.command()
@database_option
@click.argument("name")
def create_service_key(database_url: str, name: str) -> None:
    """Print a key with which another site signs its users in.

    NAME stands for that site. Keys with the same name reach the same players.
    """

    async def work(keys: ServiceKeys) -> None:
        key, secret = await keys.create(name)
        click.echo(f"Made key {key.id} for {key.service}. It is shown only now:", err=True)
        click.echo(secret)

    _perform(database_url, work)


@click.command()
@database_option
def list_service_keys(database_url: str) -> None:
    """Print each service key's id, date and name."""

    async def work(keys: ServiceKeys) -> None:
        listed = await keys.with_player_counts()
        for key, players in listed:
            made = to_datetime(key.created_at)
            click.echo(f"{key.id}  {made:%Y-%m-%d %H:%M} UTC  {key.service} (players: {players:,})")
        if not listed:
            click.echo("There are no service keys.", err=True)

    _perform(database_url, work)


@click.command()
@database_option
@click.argument("key")
def revoke_service_key(database_url: str, key: str) -> None:
    """Revoke a service key. Its players stay signed in.

    KEY is a key's id, or a name for all the keys that have it.
    """

    async def work(keys: ServiceKeys) -> None:
        for revoked in await keys.revoke(key):
            click.echo(f"Revoked key {revoked.id} of {revoked.service}.")

    _perform(database_url, work)


@click.command()
@database_option
@click.argument("name")
def sign_out_service(database_url: str, name: str) -> None:
    """Sign out a service's players, after its key has leaked.

    Their tokens, codes and passwords end. They sign in again through their site.
    """

    async def work(keys: ServiceKeys) -> None:
        click.echo(f"Players signed out: {await keys.sign_out_players(name):,}.")

    _perform(database_url, work)


COMMANDS = (create_service_key, list_service_keys, revoke_service_key, sign_out_service)


def _perform(database_url: str, work: Callable[[ServiceKeys], Awaitable[None]]) -> None:
    async def connected() -> None:
        async with existing_database(database_url) as (db, clock):
            await work(ServiceKeys(db, clock))

    run(connected())
