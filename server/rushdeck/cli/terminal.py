"""What the commands that talk to a server share: safe text, standings, and one-line failures."""

import asyncio
import unicodedata
from collections.abc import Coroutine, Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

import click
from rich import box
from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from rushdeck.client import ClientError, Connection
from rushdeck.protocol import Player, Race, Seat
from rushdeck.rules import DECK_SIZE

T = TypeVar("T")

_UNSAFE_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\u200c\u200d"


def sanitize(text: str) -> str:
    """Replace the control characters in untrusted text, so that it is safe to print."""
    return "".join(
        "\ufffd" if unicodedata.category(c) in _UNSAFE_CATEGORIES and c not in _JOINERS else c
        for c in text
    )


def plain_console(*, stderr: bool = False) -> Console:
    """A console that prints markup such as `[b]` and `:cat:` literally."""
    console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if hasattr(console.file, "reconfigure"):
        console.file.reconfigure(errors="replace")
    return console


def run(command: Coroutine[Any, Any, T]) -> T:
    try:
        return asyncio.run(command)
    except ClientError as error:
        raise click.ClickException(sanitize(str(error))) from error


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def names(players: Iterable[Player], conjunction: str = "and") -> str:
    """Such as "Ada, Bo and Cy"."""
    listed = [sanitize(player.name) for player in players]
    return f" {conjunction} ".join(filter(None, (", ".join(listed[:-1]), *listed[-1:])))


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
    ordered = sorted(race.seats, key=lambda seat: (-seat.foundation, seat.time_ms, seat.seat))
    for place, seat in enumerate(ordered):
        is_own = seat.seat == own_seat
        if limit is None or place < limit or is_own:
            table.add_row(
                str(seat.rank) if race.status == "finished" else "",
                Text(sanitize(seat.player.name)),
                str(seat.foundation),
                ProgressBar(DECK_SIZE, seat.foundation, width=20),
                clock(seat.time_ms),
                _status(seat),
                style="bold" if is_own else None,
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
