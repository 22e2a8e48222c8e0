"""`python -m benchmarks.soak`: play races to their end, and see what the server still holds.

It needs Valkey or Redis on PATH, since only with a broker does a server subscribe to races.
"""

import asyncio
import shutil
import sqlite3
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, closing
from dataclasses import dataclass
from itertools import count
from time import perf_counter

import click
from redis.asyncio import Redis

from benchmarks.inspected import Inspected, inspected, pass_verdict
from benchmarks.processes import CannotMeasure, Process, free_port, split_cores
from rushdeck.features.live.service.seat_cache import KEEP_UNUSED_S
from rushdeck.loadtest.concurrency import run_concurrently
from rushdeck.loadtest.metrics import Metrics
from rushdeck.loadtest.move_scripts import Script, scripts_for
from rushdeck.loadtest.process_setup import run_fast
from rushdeck.loadtest.target_server import RushdeckTarget
from rushdeck.rules import VARIANTS
from rushdeck.solver.proving import first_proven

SEATS, MOVES = 2, 8
ONE_WIN_IN, ONE_SPECTATOR_IN = 50, 5
DEALS = 500
"""More than the server caches."""
RACES_AT_ONCE = 32
WARM_UP_SHARE = 0.02
TIMEOUT_S = 60
SETTLE_S = KEEP_UNUSED_S + 15

ALLOWED_GROWTH = {
    "tasks": 0,
    "sockets": 0,
    "feeds": 0,
    "broker subscriptions": 0,
    "cached seats": 0,
    "heap blocks": 25_000,  # Five per race, for 5,000 races. A leaked race would hold more.
    "resident MiB": 40,  # SQLite's caches, of 16 MiB per connection, fill as the file grows.
}
MEMORY = ("heap blocks", "resident MiB")

Counts = dict[str, int]


@dataclass
class Soak:
    races: int
    finished: int
    before: Counts
    """Memory is taken after a few races, which load code and compile statements."""
    after: Counts
    faults: list[str]

    def shortfalls(self) -> list[str]:
        found = [
            f"Not back near the start: {what}." for what in _over_allowance(self.before, self.after)
        ]
        if self.finished != self.races:
            found.append(f"Only {self.finished} of {self.races} races finished.")
        return found + self.faults


async def soak(races: int, settle_s: float, cores: set[int] | None) -> Soak:
    scripts, warm_up = _scripts(races), 1 + int(races * WARM_UP_SHARE)
    async with (
        _broker() as (broker_url, broker),
        inspected(cores, "--no-rate-limits", "--broker-url", broker_url) as server,
    ):

        async def census() -> Counts:
            channels = await broker.pubsub_channels()
            return await server.census() | {"broker subscriptions": len(channels)}

        before = await census()
        await _play(server, scripts[:warm_up])
        before |= {what: size for what, size in (await census()).items() if what in MEMORY}
        await _play(server, scripts[warm_up:])
        give_up_at = perf_counter() + settle_s
        while _over_allowance(before, after := await census()) and perf_counter() < give_up_at:
            await asyncio.sleep(settle_s / 9)
        with closing(sqlite3.connect(server.database)) as database:
            [(finished,)] = database.execute("SELECT count(*) FROM races WHERE status = 'finished'")
        return Soak(races, finished, before, after, await server.faults())


def _over_allowance(before: Counts, after: Counts) -> list[str]:
    return [what for what, most in ALLOWED_GROWTH.items() if after[what] - before[what] > most]


def _scripts(races: int) -> list[Script]:
    """Most games are resigned after a few moves. In some, one seat plays on to a win."""
    variant = VARIANTS["double-gold-rush"]
    proven = first_proven(variant, (f"soak-{number}" for number in count()))
    assert proven
    line = tuple(move.text for move in proven.solution)
    win = Script(variant.id, proven.seed, (line, line[:MOVES]))
    short = scripts_for(min(races, DEALS), SEATS, MOVES)
    return [short[number % DEALS] if number % ONE_WIN_IN else win for number in range(races)]


async def _play(server: Inspected, scripts: list[Script]) -> None:
    async def play_race(number: int) -> None:
        metrics = Metrics()
        players = await target.seat(metrics, scripts[number], SEATS)
        present = [*players] if number % ONE_SPECTATOR_IN else [*players, players[0].spectator()]
        async with asyncio.timeout(TIMEOUT_S):
            await run_concurrently(lambda client: client.connect(), present)
            for player in players:
                for _ in player.line:
                    player.move(perf_counter())
            while metrics.unanswered and not metrics.errors:
                await asyncio.sleep(0.02)
        if metrics.errors:
            raise CannotMeasure(f"A race met errors: {dict(metrics.errors)}")
        await target.end_races([players])
        for client in present:
            client.disconnect()

    async with aclosing(RushdeckTarget(server.url)) as target:
        await run_concurrently(play_race, range(len(scripts)), RACES_AT_ONCE)


@asynccontextmanager
async def _broker() -> AsyncIterator[tuple[str, Redis]]:
    program, port = shutil.which("valkey-server") or shutil.which("redis-server"), free_port()
    if not program:
        raise CannotMeasure("The soak needs valkey-server or redis-server on PATH.")
    broker = Process(
        [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""], port, None
    )
    try:
        await broker.listening()
        async with Redis(host="127.0.0.1", port=port) as client:
            yield f"redis://127.0.0.1:{port}", client
    finally:
        broker.stop(kill=True)


@click.command(context_settings={"show_default": True})
@click.option("--races", default=5000, type=click.IntRange(2))
@click.option("--no-pin", is_flag=True, help="Let the system choose the cores.")
def main(races: int, no_pin: bool) -> None:
    """Exit 1 unless memory, tasks and subscriptions end near where they began."""
    try:
        run = run_fast(soak(races, SETTLE_S, None if no_pin else split_cores()))
    except CannotMeasure as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"{'':22}{'before':>10}{'after':>10}{'may grow by':>14}")
    for what, most in ALLOWED_GROWTH.items():
        click.echo(f"{what:22}{run.before[what]:10,}{run.after[what]:10,}{most:14,}")
    pass_verdict(run.shortfalls(), f"After {races:,} races, all is back near where it began.")


if __name__ == "__main__":
    main()
