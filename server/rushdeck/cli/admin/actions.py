"""The commands that act on a player or a result."""

import re

import click

from rushdeck.cli.admin.perform import perform
from rushdeck.cli.admin.tables import ban_terms
from rushdeck.cli.database import database_option
from rushdeck.cli.terminal import counted, sanitize
from rushdeck.client.links import RaceLink, parse_link
from rushdeck.features.moderation.service.admin import Admin
from rushdeck.infra.common.days import DAY_MS
from rushdeck.infra.common.identifiers import tidy_id
from rushdeck.protocol import Player

_REVIEW_LINK = re.compile(r"#/moderation/result/(?P<race_id>\w+)/(?P<seat>[0-9]{1,2})\b")

_player_argument = click.argument("player")
_race_argument = click.argument("race")
_seat_argument = click.argument("seat", type=click.IntRange(0, 99), required=False)
_reason_option = click.option("--reason", metavar="TEXT", help="Why, for the audit log.")


@click.command()
@database_option
@_race_argument
@_seat_argument
@_reason_option
def strike(database_url: str, race: str, seat: int | None, reason: str | None) -> None:
    """Take a result off the boards, and undo its race's ratings.

    SEAT is needed where the race had several players, unless RACE is the console's link.
    """
    perform(database_url, lambda admin: _set_struck(admin, race, seat, reason, struck=True))


@click.command()
@database_option
@_race_argument
@_seat_argument
@_reason_option
def unstrike(database_url: str, race: str, seat: int | None, reason: str | None) -> None:
    """Put a struck result back."""
    perform(database_url, lambda admin: _set_struck(admin, race, seat, reason, struck=False))


@click.command()
@database_option
@_player_argument
@click.option("--reason", metavar="TEXT", help="Why. The player is shown it.")
@click.option("--days", type=click.IntRange(1, 3650), metavar="N", help="Lift it after so long.")
def ban(database_url: str, player: str, reason: str | None, days: int | None) -> None:
    """Lock a player out.

    Their games are resigned, they leave the boards, and their name is hidden.
    """

    async def work(admin: Admin) -> None:
        found = await admin.find(player)
        old = (await admin.lookup.player(None, found.id)).ban
        await admin.set_banned(found, True, reason, duration_ms=(days or 0) * DAY_MS)
        length = f" for {counted(days, 'day')}" if days else ""
        click.echo(f"Banned {_described(found)}{length}.")
        if old:
            click.echo(f"This replaces their ban {sanitize(ban_terms(old))}", err=True)

    perform(database_url, work)


@click.command()
@database_option
@_player_argument
@_reason_option
def unban(database_url: str, player: str, reason: str | None) -> None:
    """Let a player back in, and back on the boards."""

    async def work(admin: Admin) -> None:
        found = await admin.find(player)
        if not (await admin.lookup.player(None, found.id)).ban:
            click.echo(f"{_described(found)} was not banned.", err=True)
        await admin.set_banned(found, False, reason)
        click.echo(f"Unbanned {_described(found)}.")

    perform(database_url, work)


@click.command()
@database_option
@_player_argument
@click.argument("new_name")
@_reason_option
def rename(database_url: str, player: str, new_name: str, reason: str | None) -> None:
    """Give a player another name. They cannot take the old one again."""

    async def work(admin: Admin) -> None:
        found = await admin.find(player)
        renamed = await admin.rename(found, new_name, reason)
        click.echo(f"Renamed {_described(found)} to {renamed.name}.")

    perform(database_url, work)


@click.command()
@database_option
@_player_argument
def reset_password(database_url: str, player: str) -> None:
    """Print a new random password for a player.

    They are signed out everywhere.
    """

    async def work(admin: Admin) -> None:
        found = await admin.find(player)
        password = await admin.reset_password(found)
        click.echo(f"{_described(found)} is signed out everywhere. The new password:", err=True)
        click.echo(password)

    perform(database_url, work)


@click.command()
@database_option
@_player_argument
def grant(database_url: str, player: str) -> None:
    """Make a player a moderator. They need a password."""

    async def work(admin: Admin) -> None:
        found = await admin.find(player)
        await admin.set_moderator(found, True)
        click.echo(f"{_described(found)} is a moderator. Their profile links to the console.")

    perform(database_url, work)


@click.command()
@database_option
@_player_argument
def revoke(database_url: str, player: str) -> None:
    """Make a moderator an ordinary player again."""

    async def work(admin: Admin) -> None:
        found = await admin.find(player)
        await admin.set_moderator(found, False)
        click.echo(f"{_described(found)} is not a moderator.")

    perform(database_url, work)


COMMANDS = (strike, unstrike, ban, unban, rename, reset_password, grant, revoke)


def _race_and_seat(pasted: str) -> tuple[str, int | None]:
    if review := _REVIEW_LINK.search(pasted):
        return review["race_id"], int(review["seat"])
    link = parse_link(pasted)
    return link.race_id if isinstance(link, RaceLink) else tidy_id(pasted.strip()), None


async def _set_struck(
    admin: Admin, race: str, number: int | None, reason: str | None, struck: bool
) -> None:
    race_id, linked_seat = _race_and_seat(race)
    number = linked_seat if number is None else number
    seat, rerated = await admin.set_struck(race_id, number, struck, reason)
    whose = _described(seat.player) if seat.player else f"seat {seat.number}"
    click.echo(f"{'Struck' if struck else 'Restored'} the result of {whose} in race {race_id}.")
    if rerated:
        click.echo(f"Races whose ratings changed: {rerated:,}.")


def _described(player: Player) -> str:
    return f"{player.name} ({player.id})"
