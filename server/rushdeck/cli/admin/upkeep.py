"""The commands that look after the server as a whole."""

import time
from typing import TextIO

import click

from rushdeck.cli.admin.perform import perform
from rushdeck.cli.database import database_option
from rushdeck.features.moderation.service.admin import Admin
from rushdeck.features.moderation.service.rebuild import Count
from rushdeck.infra.common.days import DAY_MS


@click.command()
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

    perform(database_url, work)


@click.command()
@database_option
def rebuild(database_url: str) -> None:
    """Work out standings, ratings and boards from the log."""

    async def work(admin: Admin) -> None:
        await admin.log_start("rebuild")
        _report("Races", await admin.rebuild.standings())
        _report("Rated races", await admin.rebuild.ratings())
        _report("Players on boards", await admin.rebuild.leaderboard_rows())
        _report("Board totals", await admin.rebuild.totals())
        _report("Tournaments", await admin.rebuild.tournaments())
        _report("Evidence", await admin.rebuild.evidence())
        _report("Names", await admin.rebuild.names())
        if broken := admin.rebuild.broken:
            listed = "".join(f"\n  {race_id}: {cause}" for race_id, cause in broken.items())
            raise click.ClickException(f"These races' logs are damaged, and were skipped:{listed}")

    perform(database_url, work)


@click.command()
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
        if not dry_run:
            await admin.log_start("prune")
        lobbies, guests = await admin.pruner.prune(before, dry_run)
        click.echo(
            f"{'Would delete' if dry_run else 'Deleted'} "
            f"{lobbies:,} cancelled {'lobby' if lobbies == 1 else 'lobbies'} and "
            f"{guests:,} {'guest' if guests == 1 else 'guests'} who never played."
        )

    perform(database_url, work)


COMMANDS = (blocklist, rebuild, prune)


def _report(what: str, count: Count) -> None:
    click.echo(f"{what}: {count.checked:,} checked, {count.repaired:,} mended.")
