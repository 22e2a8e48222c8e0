"""`python -m benchmarks.midnight`: thousands who all play the daily at once."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from time import perf_counter

import click

from benchmarks.daily_players import DAILY, MOVES, DailyPlayer, Requests, signed_up
from benchmarks.processes import CannotMeasure, split_cores
from benchmarks.servers import DATABASES, unlaunched
from rushdeck.loadtest.concurrency import run_concurrently
from rushdeck.loadtest.metrics import Histogram, Latency
from rushdeck.loadtest.process_setup import allow_open_files, run_fast

MOVE_EVERY_S = 2


@dataclass
class Rush:
    waits: dict[str, Latency | None]
    server_cpu: float


async def rush(
    database: str, count: int, cores: set[int] | None, within_s: float = 60, moves: int = MOVES
) -> Rush:
    """Everybody enters within `within_s`, plays, resigns and reads the leaderboard."""
    waits = defaultdict[str, Histogram](Histogram)

    async def timed(what: str, step: Callable[[], Awaitable[None]]) -> None:
        began = perf_counter()
        await step()
        waits[what].add(perf_counter() - began)

    async def take_part(numbered: tuple[int, DailyPlayer]) -> None:
        number, player = numbered
        await asyncio.sleep(number * within_s / count)
        await timed("enter", player.enter)
        await player.wait_for_board()
        for n in range(moves):
            await asyncio.sleep(MOVE_EVERY_S if n else 0)
            if player.can_move:
                await timed("ack", player.move)
        await timed("end", player.end)
        await timed("first page", player.read_board)

    async with unlaunched(database, cores) as server, aclosing(Requests(server.url)) as requests:
        await server.launch()
        players = await signed_up(requests, count)
        began, cpu_s = perf_counter(), server.cpu_s()
        await run_concurrently(take_part, enumerate(players), at_once=count)
        share = (server.cpu_s() - cpu_s) / (perf_counter() - began)
        if (
            total := (await requests.send("GET", f"{DAILY}/leaderboard?flagged=true"))["total"]
        ) != count:
            raise CannotMeasure(f"The leaderboard has {total} of {count} players.")
        return Rush({what: times.summary() for what, times in waits.items()}, share)


@click.command(context_settings={"show_default": True})
@click.option("--database", default="sqlite", type=click.Choice(DATABASES))
@click.option("--players", default=5000, type=click.IntRange(1, 10_000))
def main(database: str, players: int) -> None:
    """Print how long players wait when they all enter within a minute."""
    allow_open_files(2 * players + 500)
    try:
        run = run_fast(rush(database, players, split_cores()))
    except CannotMeasure as error:
        raise click.ClickException(str(error)) from None
    click.echo("| Wait, ms | p50 | p99 | Longest |")
    for what, ms in run.waits.items():
        assert ms is not None
        click.echo(f"| {what.capitalize()} | {ms.p50_ms:.0f} | {ms.p99_ms:.0f} | {ms.max_ms:.0f} |")
    click.echo(f"The server used {run.server_cpu:.0%} of its core.")


if __name__ == "__main__":
    main()
