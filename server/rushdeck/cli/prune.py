"""`rushdeck admin prune`."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from typing import Any

import click

from rushdeck.cli.database import database_option, run
from rushdeck.store import prune as pruning
from rushdeck.store.backup import existing_file
from rushdeck.store.connect import open_database
from rushdeck.store.url import parse_url

DAY_MS = 86_400_000
PAUSE_S = 0.05
"""Between transactions. SQLite keeps no queue for its lock, so a server needs a gap to get it."""

_Find = Callable[[Any, int, str], list[str]]
_Act = Callable[[Any, list[str], int], int]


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

    Servers may keep running. Players with a password or a ban are kept.
    """
    before = time.time_ns() // 1_000_000 - older_than_days * DAY_MS
    lobbies, guests = run(_prune(database_url, before, dry_run))
    click.echo(
        f"{'Would delete' if dry_run else 'Deleted'} "
        f"{lobbies:,} cancelled {'lobby' if lobbies == 1 else 'lobbies'} and "
        f"{guests:,} {'guest' if guests == 1 else 'guests'} who never played."
    )


async def _prune(database_url: str, before: int, dry_run: bool) -> tuple[int, int]:
    url = parse_url(database_url)
    if url.get_backend_name() == "sqlite":
        existing_file(url)
    async with contextlib.aclosing(await open_database(database_url, timeout_s=None)) as db:

        async def in_steps(find: _Find, act: _Act) -> int:
            """Rows are found while reading, so that each write is short."""
            count, last_id = 0, ""
            while ids := await db.read(find, before, last_id):
                last_id = ids[-1]
                count += len(ids) if dry_run else await db.write(act, ids, before)
                await asyncio.sleep(0 if dry_run else PAUSE_S)
            return count

        await in_steps(pruning.stale_rematches, pruning.forget_rematches)
        lobbies = await in_steps(pruning.old_lobbies, pruning.delete_lobbies)
        return lobbies, await in_steps(pruning.idle_guests, pruning.delete_guests)
