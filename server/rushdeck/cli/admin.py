"""`rushdeck admin`."""

import time
from collections.abc import Awaitable, Callable
from typing import TextIO

import click

from rushdeck.app.wiring import create_admin
from rushdeck.cli import service_keys
from rushdeck.cli.database import database_option, existing_database, run
from rushdeck.client.links import RaceLink, parse_link
from rushdeck.features.moderation.service.admin import Admin
from rushdeck.features.moderation.service.rebuild import Count
from rushdeck.infra.common.days import DAY_MS
from rushdeck.infra.common.identifiers import tidy_id
from rushdeck.protocol import Player


def _race_id_of(pasted: str) -> str:
    link = parse_link(pasted)
    return link.race_id if isinstance(link, RaceLink) else tidy_id(pasted.strip())


_player_argument = click.argument("player")
_race_argument = click.argument("race_id", metavar="RACE", type=_race_id_of)
_seat_argument = click.argument("seat", type=click.IntRange(0, 99), required=False)


@click.group(commands=service_keys.COMMANDS)
def admin() -> None:
    """Look after players and results. Servers may keep running.

    PLAYER is a name or an id. RACE is an id or a link.
    """


@admin.command()
@database_option
@_race_argument
@_seat_argument
def strike(database_url: str, race_id: str, seat: int | None) -> None:
    """Take a result off the boards, and undo its race's ratings.

    SEAT is needed where the race had several players.
    """
    _perform(database_url, lambda admin: _set_struck(admin, race_id, seat, struck=True))


@admin.command()
@database_option
@_race_argument
@_seat_argument
def unstrike(database_url: str, race_id: str, seat: int | None) -> None:
    """Put a struck result back."""
    _perform(database_url, lambda admin: _set_struck(admin, race_id, seat, struck=False))


@admin.command()
@database_option
@_player_argument
def ban(database_url: str, player: str) -> None:
    """Lock a player out.

    Their games are resigned, they leave the boards, and their name is hidden.
    """
    _perform(database_url, lambda admin: _set_banned(admin, player, banned=True))


@admin.command()
@database_option
@_player_argument
def unban(database_url: str, player: str) -> None:
    """Let a player back in, and back on the boards."""
    _perform(database_url, lambda admin: _set_banned(admin, player, banned=False))


@admin.command()
@database_option
@_player_argument
@click.argument("new_name")
def rename(database_url: str, player: str, new_name: str) -> None:
    """Give a player another name. They cannot take the old one again."""

    async def work(admin: Admin) -> None:
        found = await admin.find(player)
        click.echo(f"Renamed {_described(found)} to {(await admin.rename(found, new_name)).name}.")

    _perform(database_url, work)


@admin.command()
@database_option
@click.argument("file", type=click.File(encoding="utf-8-sig"), required=False)
def blocklist(database_url: str, file: TextIO | None) -> None:
    """Set the words that new names may not hold, or print them.

    FILE has one entry a line, and replaces the whole list. `word` blocks that word, and `*word*`
    anything that contains it.
    """
    try:
        text = file.read() if file else None
    except UnicodeDecodeError:
        raise click.ClickException("The file is not UTF-8 text. Save it as UTF-8.") from None

    async def work(admin: Admin) -> None:
        if text is None:
            for entry in await admin.blocklist():
                click.echo(entry)
        else:
            click.echo(f"Entries in the blocklist: {await admin.replace_blocklist(text):,}.")

    _perform(database_url, work)


@admin.command()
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

    _perform(database_url, work)


@admin.command()
@database_option
def rebuild(database_url: str) -> None:
    """Work out standings, ratings and boards from the log."""

    async def work(admin: Admin) -> None:
        _report("Races", await admin.rebuild.standings())
        _report("Rated races", await admin.rebuild.ratings())
        _report("Players on boards", await admin.rebuild.leaderboard_rows())
        _report("Board totals", await admin.rebuild.totals())
        _report("Tournaments", await admin.rebuild.tournaments())
        _report("Names", await admin.rebuild.names())
        if broken := admin.rebuild.broken:
            listed = "".join(f"\n  {race_id}: {cause}" for race_id, cause in broken.items())
            raise click.ClickException(f"These races' logs are damaged, and were skipped:{listed}")

    _perform(database_url, work)


@admin.command()
@database_option
@click.option(
    "--older-than-days",
    default=30,
    type=click.IntRange(0, 36_500),
    metavar="N",
    help="Keep whatever is newer.",
)
@click.option("--dry-run", is_flag=True, help="Only count.")
def prune(database_url: str, older_than_days: int, dry_run: bool) -> None:
    """Delete old cancelled lobbies, and guests who never played.

    Servers may keep running. Players with a password or a ban are kept, as are those seen lately.
    """
    before = time.time_ns() // 1_000_000 - older_than_days * DAY_MS

    async def work(admin: Admin) -> None:
        lobbies, guests = await admin.pruner.prune(before, dry_run)
        click.echo(
            f"{'Would delete' if dry_run else 'Deleted'} "
            f"{lobbies:,} cancelled {'lobby' if lobbies == 1 else 'lobbies'} and "
            f"{guests:,} {'guest' if guests == 1 else 'guests'} who never played."
        )

    _perform(database_url, work)


async def _set_struck(admin: Admin, race_id: str, number: int | None, struck: bool) -> None:
    seat, rerated = await admin.set_struck(race_id, number, struck)
    whose = _described(seat.player) if seat.player else f"seat {seat.number}"
    click.echo(f"{'Struck' if struck else 'Restored'} the result of {whose} in race {race_id}.")
    if rerated:
        click.echo(f"Races whose ratings changed: {rerated:,}.")


async def _set_banned(admin: Admin, player: str, banned: bool) -> None:
    found = await admin.find(player)
    await admin.set_banned(found, banned)
    click.echo(f"{'Banned' if banned else 'Unbanned'} {_described(found)}.")


def _perform(database_url: str, work: Callable[[Admin], Awaitable[None]]) -> None:
    async def connected() -> None:
        async with existing_database(database_url) as (db, clock):
            await work(create_admin(db, clock))

    run(connected())


def _described(player: Player) -> str:
    return f"{player.name} ({player.id})"


def _report(what: str, count: Count) -> None:
    click.echo(f"{what}: {count.checked:,} checked, {count.repaired:,} mended.")
