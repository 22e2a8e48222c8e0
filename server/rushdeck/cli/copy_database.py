"""`rushdeck copy-database`."""

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TaskID

from rushdeck.app.schema import SCHEMA
from rushdeck.cli.database import run
from rushdeck.features.players.tables import players
from rushdeck.infra.db import copy_to_postgresql
from rushdeck.infra.db.url import describe, parse_url


class _Display:
    """Bars on a terminal. Elsewhere, such as in a log, a line for each tenth."""

    def __init__(self) -> None:
        console = Console(stderr=True)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        self.bars = Progress(*columns, console=console, disable=not console.is_terminal)
        self._tasks: dict[str, TaskID] = {}
        self._tenths: dict[str, int] = {}

    def show(self, stage: str, done: int, total: int) -> None:
        if not self.bars.disable:
            if stage not in self._tasks:
                self._tasks[stage] = self.bars.add_task(stage, total=total)
            self.bars.update(self._tasks[stage], completed=done)
        elif done * 10 // total > self._tenths.get(stage, 0):
            self._tenths[stage] = done * 10 // total
            click.echo(f"{stage}: {done:,} of {total:,} rows", err=True)


@click.command()
@click.argument("source")
@click.argument("target")
def copy_database(source: str, target: str) -> None:
    """Copy an SQLite database into an empty PostgreSQL one.

    SOURCE is a file or its URL, and TARGET is a URL. No server may be using either. Every row is
    read back and compared before the copy is committed.
    """

    async def copy() -> str:
        source_url = parse_url(source if "://" in source else f"sqlite:///{source}")
        target_url = parse_url(target)
        counts = await copy_to_postgresql.copy_database(
            source_url, target_url, SCHEMA, players, display.show
        )
        lines = [f"{count:>13,}  {table}" for table, count in sorted(counts.items()) if count]
        lines += [f"Copied {describe(source_url)} to {describe(target_url)}. Every row matches."]
        return "\n".join(lines)

    display = _Display()
    with display.bars:
        report = run(copy())
    click.echo(report)
