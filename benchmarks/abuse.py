"""`python -m benchmarks.abuse`: honest players beside one address that asks for costly things.

It needs Linux, where all of 127.0.0.0/8 is loopback, so that clients can have their own addresses.
"""

import asyncio
import contextlib
import multiprocessing
import os
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import click
import httpx

from benchmarks import large_races
from benchmarks.abusers import ABUSES, SET_UPS, Abuse, Target
from benchmarks.inspected import MIB, Inspected, inspected, pass_verdict
from benchmarks.many_hosts import ManyHosts
from benchmarks.processes import CannotMeasure, split_cores
from rushdeck.client.transport import http_client
from rushdeck.infra.db.connect import open_database
from rushdeck.loadtest.metrics import Report
from rushdeck.loadtest.process_setup import allow_open_files
from rushdeck.loadtest.run import LoadRun, Plan
from rushdeck.loadtest.target_server import RushdeckTarget

MAX_SLOWDOWN = 2
MAX_GROWTH_MIB = 150
MAX_BOT_WAIT_S = 15
SEATS = 4
VISIT_EVERY_S = 1


@dataclass
class Outcome:
    honest: Report
    visits: Counter[int]
    """The statuses of honest visitors' requests."""
    bot_wait_s: float
    """Until an honest visitor's easy bot had moved. It thinks for a second or two first."""
    growth_mib: float
    server_cpu: float
    abuser: Counter[str]
    tracebacks: list[str]

    @property
    def p99_ms(self) -> float:
        return self.honest.ack.p99_ms if self.honest.ack else float("inf")

    def shortfalls(self, quiet_p99_ms: float) -> list[str]:
        failed = {status: times for status, times in self.visits.items() if status >= 400}
        checks = {
            "The ack p99 has more than doubled.": self.p99_ms > MAX_SLOWDOWN * quiet_p99_ms,
            f"Honest players met errors: {self.honest.errors}.": self.honest.errors,
            f"Honest requests failed: {failed}.": failed,
            "An honest player's bot did not move.": self.bot_wait_s > MAX_BOT_WAIT_S,
            f"Memory grew by {self.growth_mib:.0f} MiB.": self.growth_mib >= MAX_GROWTH_MIB,
        }
        return [*self.tracebacks, *(what for what, has_happened in checks.items() if has_happened)]


def measure(
    plan: Plan,
    abuses: list[Abuse | None],
    cores: set[int] | None,
    seats: int = large_races.MAX_SEATS,
) -> Iterator[Outcome]:
    """Each abuse gets a new server. None is the run without one."""
    with tempfile.TemporaryDirectory() as folder, asyncio.Runner(loop_factory=ManyHosts) as runner:
        history, template = f"{folder}/history.db", f"{folder}/template.db"
        target = runner.run(_add_history(history, seats))
        for abuse in abuses:
            target = runner.run(_add_live_races(shutil.copy(history, template), target))
            yield runner.run(_run(plan, abuse, target, template, cores))


async def _add_history(path: str, seats: int) -> Target:
    now = time.time_ns() // 1_000_000
    async with contextlib.aclosing(await open_database(f"sqlite:///{path}")) as db:
        owners = await db.write(large_races.add_players, seats, now)
        longest = await db.write(large_races.add_longest_race, owners[:1], now)
        largest = await db.write(large_races.add_longest_race, owners, now)
    return Target(owners, longest, largest)


async def _add_live_races(path: str, target: Target) -> Target:
    """Made anew for each run, since a lobby leaves the list a minute after its host has gone."""
    now, owners = time.time_ns() // 1_000_000, target.owners
    async with contextlib.aclosing(await open_database(f"sqlite:///{path}")) as db:
        (full,) = await db.write(large_races.add_running_races, owners, 1, now + 1_800_000)
        await db.write(large_races.add_lobbies, owners, 200, now)
    return replace(target, full_open_race=full)


async def _run(
    plan: Plan, abuse: Abuse | None, target: Target, template: str, cores: set[int] | None
) -> Outcome:
    visits, cpu_s, loop = Counter[int](), list[float](), asyncio.get_running_loop()
    # In a process of its own, so that its reading does not delay the honest players' timing.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), os.nice, (5,)) as abuser:
        async with (
            inspected(cores, template=template) as server,
            LoadRun(RushdeckTarget(server.url), plan) as load_run,
        ):
            target = replace(target, port=server.port, database_url=f"sqlite:///{server.database}")
            await loop.run_in_executor(abuser, _misbehave, None, target, 0)  # Its imports.
            await load_run.set_up()
            if set_up := SET_UPS.get(abuse):
                await set_up(target)
            before, misbehaving = server.resident_bytes(), list[asyncio.Future[Counter[str]]]()

            def on_edge_of_measuring() -> None:
                cpu_s.append(server.cpu_s())
                if not misbehaving:
                    work = (_misbehave, abuse, target, plan.seconds)
                    misbehaving.append(loop.run_in_executor(abuser, *work))

            async with asyncio.TaskGroup() as group:
                peak = group.create_task(_peak_of_memory(server, plan))
                bot = group.create_task(_race_a_bot(server.url, plan, visits))
                visitors = group.create_task(_keep_visiting(server.url, target, visits))
                report = await load_run.play(on_edge_of_measuring)
                visitors.cancel()
            return Outcome(
                honest=report,
                visits=visits,
                bot_wait_s=bot.result(),
                growth_mib=(peak.result() - before) / MIB,
                server_cpu=(cpu_s[1] - cpu_s[0]) / report.seconds,
                abuser=await misbehaving[0],
                tracebacks=server.tracebacks(),
            )


def _misbehave(abuse: Abuse | None, target: Target, seconds: float) -> Counter[str]:
    async def for_a_while() -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await (abuse(target) if abuse else asyncio.sleep(0))

    asyncio.run(for_a_while())
    return target.answers


async def _peak_of_memory(server: Inspected, plan: Plan) -> int:
    peak, until = 0, time.monotonic() + plan.warm_up_s + plan.seconds
    while time.monotonic() < until:
        peak = max(peak, server.resident_bytes())
        await asyncio.sleep(0.25)
    return peak


@contextlib.asynccontextmanager
async def _visitor(url: str, name: str, visits: Counter[int]) -> AsyncIterator[Any]:
    """A new guest, on a new connection and so at a new address."""
    async with http_client(httpx.URL(url), MAX_BOT_WAIT_S) as http:

        async def ask(method: str, path: str, **body: object) -> httpx.Response:
            response = await http.request(method, f"{url}/api/v1{path}", json=body or None)
            visits[response.status_code] += 1
            return response

        token = (await ask("POST", "/players", name=name)).json().get("token")
        http.headers["Authorization"] = f"Bearer {token}"
        yield ask


async def _keep_visiting(url: str, target: Target, visits: Counter[int]) -> None:
    for number in count():
        async with _visitor(url, f"Visitor {number}", visits) as ask:
            await ask("GET", f"/leaderboards/{large_races.VARIANT}/fastest")
            await ask("GET", f"/races/{target.longest_game}/replay")
            await ask("GET", "/races?limit=2")
        await asyncio.sleep(VISIT_EVERY_S)


async def _race_a_bot(url: str, plan: Plan, visits: Counter[int]) -> float:
    await asyncio.sleep(plan.warm_up_s + plan.seconds / 3)
    async with _visitor(url, "Visitor with a bot", visits) as ask:
        race = await ask("POST", "/races", variant=large_races.VARIANT, countdown_s=0)
        path = f"/races/{race.json().get('id')}"
        await ask("POST", f"{path}/bots", strength="easy")
        await ask("POST", f"{path}/ready")
        began = time.monotonic()
        while time.monotonic() - began <= MAX_BOT_WAIT_S:
            if any(seat["n"] for seat in (await ask("GET", path)).json().get("seats", [])):
                break
            await asyncio.sleep(0.25)
        return time.monotonic() - began


def _title(abuse: Abuse | None) -> str:
    return abuse.__name__.replace("_", " ").capitalize() if abuse else "None"


@click.command(context_settings={"show_default": True})
@click.option("--players", default=500, type=click.IntRange(SEATS, 10_000), help="Honest ones.")
@click.option("--seconds", default=20, type=click.IntRange(1, 40), help="For each abuse.")
@click.option("--only", default="", help="Run only the abuses with this in their names.")
@click.option("--no-pin", is_flag=True, help="Let the system choose the cores.")
def main(players: int, seconds: int, only: str, no_pin: bool) -> None:
    """Exit 1 if any abuse doubles honest players' ack p99, fails a request or swells the server."""
    allow_open_files(players + 1000)
    plan = Plan(races=players // SEATS, seats=SEATS, pace=1, seconds=seconds)
    abuses = [None, *(abuse for abuse in ABUSES if only in abuse.__name__)]
    click.echo("| Abuse | Ack p99 ms | Growth MiB | Bot moved after s | Core | The abuser got |")
    quiet_p99_ms, shortfalls = 0.0, []
    try:
        outcomes = measure(plan, abuses, None if no_pin else split_cores())
        for abuse, run in zip(abuses, outcomes, strict=True):
            got = ", ".join(f"{times:,} × {what}" for what, times in run.abuser.most_common())
            figures = f"{run.p99_ms:.0f} | {run.growth_mib:.0f} | {run.bot_wait_s:.1f}"
            click.echo(f"| {_title(abuse)} | {figures} | {run.server_cpu:.0%} | {got} |")
            quiet_p99_ms = quiet_p99_ms or run.p99_ms
            shortfalls += [f"{_title(abuse)}: {what}" for what in run.shortfalls(quiet_p99_ms)]
    except CannotMeasure as error:
        raise click.ClickException(str(error)) from None
    pass_verdict(shortfalls, "No abuse held honest players up.")


if __name__ == "__main__":
    main()
