"""What the commands that talk to a server share: safe text, standings, and one-line failures."""

import asyncio
import unicodedata
from collections.abc import Coroutine, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

import click
from rich import box
from rich.console import Console
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from rushdeck.client import ClientError, Connection
from rushdeck.features.races.model.ranking import places
from rushdeck.protocol import MAX_ROUNDS, Player, Race, Seat, Standing
from rushdeck.rules import DECK_SIZE

T = TypeVar("T")

IDS_SHOWN = 20

_UNSAFE_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\u200c\u200d"


def sanitize(text: str) -> str:
    """Replace the control characters in untrusted text, so that it is safe to print."""
    return "".join(
        "\ufffd" if unicodedata.category(c) in _UNSAFE_CATEGORIES and c not in _JOINERS else c
        for c in text
    )


def seed_as_typed(seed: str) -> str:
    """Warn of spaces at either end. They stay, since a seed's deal never changes."""
    if seed != seed.strip(" "):
        warning = f"The seed {seed!r} begins or ends with a space, so its deal is not that of"
        plain_console(stderr=True).print(f"Warning: {warning} {seed.strip()!r}.", soft_wrap=True)
    return seed


def plain_console(*, stderr: bool = False) -> Console:
    """A console that prints markup such as `[b]` and `:cat:` literally."""
    console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if hasattr(console.file, "reconfigure"):
        console.file.reconfigure(errors="replace")
    return console


def progress_bars() -> Progress:
    """On standard error, if that is a terminal."""
    console = plain_console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def run(command: Coroutine[Any, Any, T]) -> T:
    try:
        return asyncio.run(command)
    except ClientError as error:
        raise click.ClickException(sanitize(str(error))) from error


async def until_first(*jobs: Coroutine[Any, Any, object]) -> None:
    """Run the jobs until one ends, and cancel the rest. Raises the error of any that failed."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    for outcome in outcomes:
        if isinstance(outcome, Exception):
            raise outcome


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def names(players: Iterable[Player], conjunction: str = "and") -> str:
    """Such as "Ada, Bo and Cy"."""
    listed = [sanitize(player.name) for player in players]
    return f" {conjunction} ".join(filter(None, (", ".join(listed[:-1]), *listed[-1:])))


def some_of(ids: Sequence[str]) -> str:
    return sanitize(" ".join(ids[:IDS_SHOWN]) + " ..." * (len(ids) > IDS_SHOWN))


def clock(time_ms: int) -> str:
    minutes, rest_ms = divmod(time_ms, 60_000)
    return f"{minutes}:{rest_ms // 1000:02}.{rest_ms % 1000:03}"


def standings(race: Race, *, own_seat: int | None = None, limit: int | None = None) -> Table:
    """A table of the top `limit` seats, plus the player's own."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    table.add_column("Rank", justify="right")
    table.add_column("Player", no_wrap=True)
    table.add_column("Cards", justify="right")
    table.add_column("")
    table.add_column("Time", justify="right")
    table.add_column("Status", no_wrap=True)
    ranked = zip(places(race.seats), race.seats, strict=True)
    for row, (rank, seat) in enumerate(sorted(ranked, key=lambda pair: pair[0])):
        is_own = seat.seat == own_seat
        if limit is None or row < limit or is_own:
            table.add_row(
                str(rank) if race.status == "finished" else "",
                Text(sanitize(seat.player.name)),
                str(seat.foundation),
                ProgressBar(DECK_SIZE, seat.foundation, width=20),
                clock(seat.time_ms),
                "struck" if seat.struck else _status(seat),
                style="bold" if is_own else None,
            )
    return table


def tournament_standings(entries: Iterable[Standing], *, own_id: str | None = None) -> Table:
    """Each round's points are in the last column, in brackets if they are not summed."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    table.add_column("Rank", justify="right")
    table.add_column("Player", no_wrap=True)
    table.add_column("Points", justify="right", no_wrap=True)
    table.add_column("Rounds")
    for entry in entries:
        by_round = {
            result.round: ("({})" if result.dropped or result.struck else "{}").format(
                result.points
            )
            for result in entry.rounds
        }
        last = min(max(by_round, default=0), MAX_ROUNDS)
        table.add_row(
            str(entry.rank),
            Text(sanitize(entry.player.name)),
            str(entry.points),
            " ".join(by_round.get(number, "-") for number in range(1, last + 1)),
            style="bold" if entry.player.id == own_id else None,
        )
    return table


def live_standings(console: Console, game: Connection) -> AbstractContextManager[object]:
    """Show live standings on a terminal, and erase them on exit."""
    if not console.is_terminal:
        return nullcontext()

    def picture() -> Table:
        table = standings(game.race, own_seat=game.seat, limit=10)
        table.caption = None if game.connected else "Reconnecting"
        return table

    return Live(console=console, transient=True, get_renderable=picture)


def _status(seat: Seat) -> str:
    if seat.invited:
        return "invited"
    return "ready" if seat.status == "waiting" and seat.ready else seat.status.replace("_", " ")
