"""`python -m benchmarks.midnight`: what a daily costs, and thousands who all play it at once."""

import asyncio
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter

import click

from benchmarks.daily_players import DAILY, DailyPlayer, Requests
from benchmarks.processes import CannotMeasure, split_cores
from benchmarks.servers import DATABASES, unlaunched
from rushdeck.loadtest.concurrency import run_concurrently
from rushdeck.loadtest.metrics import Histogram, Latency
from rushdeck.loadtest.process_setup import allow_open_files, run_fast

MOVES = 60
MOVE_EVERY_S = 2
REPEATS = 4


async def _signed_up(requests: Requests, count: int) -> list[DailyPlayer]:
    await requests.send("GET", DAILY)  # Proves the day's deal.
    players = [DailyPlayer(requests, number) for number in range(count)]
    await run_concurrently(DailyPlayer.sign_up, players)
    return players


async def costs(
    database: str, count: int, cores: set[int] | None, source: Path | None = None
) -> dict[str, float]:
    """The server's CPU for each step, in ms. `source` is another release's `server` folder."""
    async with unlaunched(database, cores) as server, aclosing(Requests(server.url)) as requests:
        await server.launch(source=source)
        players = await _signed_up(requests, count)

        async def cpu_ms(
            *steps: Callable[[DailyPlayer], Awaitable[None]], repeats: int = 1
        ) -> float:
            """One player at a time, or identical requests would share their work."""
            before = server.cpu_s()
            for step in steps:
                for player in players:
                    for _ in range(repeats):
                        await step(player)
            return (server.cpu_s() - before) * 1000 / count / repeats

        async def play(player: DailyPlayer) -> None:
            for _ in range(MOVES):
                if player.can_move:
                    await player.move()

        found = {"enter": await cpu_ms(DailyPlayer.enter, DailyPlayer.wait_for_board)}
        await run_concurrently(play, players, at_once=count)
        found["end"] = await cpu_ms(DailyPlayer.end)
        found["first page"] = await cpu_ms(DailyPlayer.read_board, repeats=REPEATS)
        found["replay"] = await cpu_ms(DailyPlayer.read_replay)
        both = await cpu_ms(DailyPlayer.read_replay, repeats=1 + REPEATS) * (1 + REPEATS)
        found["replay again"] = (both - found["replay"]) / REPEATS
        return found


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
        players = await _signed_up(requests, count)
        began, cpu_s = perf_counter(), server.cpu_s()
        await run_concurrently(take_part, enumerate(players), at_once=count)
        share = (server.cpu_s() - cpu_s) / (perf_counter() - began)
        if (
            total := (await requests.send("GET", f"{DAILY}/leaderboard?flagged=true"))["total"]
        ) != count:
            raise CannotMeasure(f"The leaderboard has {total} of {count} players.")
        return Rush({what: times.summary() for what, times in waits.items()}, share)


@contextmanager
def _source_of(commit: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], capture_output=True, check=False)
        if archive.returncode:
            raise click.ClickException(archive.stderr.decode().strip())
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield Path(folder, "server")


@click.group(context_settings={"show_default": True})
def main() -> None:
    """The daily challenge on one core."""


@main.command("costs")
@click.option("--database", default="sqlite", type=click.Choice(DATABASES))
@click.option("--players", default=300, type=click.IntRange(1, 2000))
@click.option("--rounds", default=3, type=click.IntRange(1, 20))
@click.option("--against", default="7ff6968", help="The commit to compare with.")
def report_costs(database: str, players: int, rounds: int, against: str) -> None:
    """Print the median CPU of each step, here and at another commit."""
    allow_open_files(players + 500)
    cores = split_cores()
    with _source_of(against) as source:
        runs = [
            [run_fast(costs(database, players, cores, each)) for each in (None, source)]
            for _ in range(rounds)
        ]
    click.echo(f"| CPU ms | Now | {against} | Ratio |")
    for step in runs[0][0]:
        now, then = (median(pair[side][step] for pair in runs) for side in (0, 1))
        click.echo(f"| {step.capitalize()} | {now:.2f} | {then:.2f} | {now / then:.2f} |")


@main.command("rush")
@click.option("--database", default="sqlite", type=click.Choice(DATABASES))
@click.option("--players", default=5000, type=click.IntRange(1, 10_000))
def report_rush(database: str, players: int) -> None:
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
