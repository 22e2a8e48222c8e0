"""`python -m benchmarks.tournament`: start, close and rank a large live round, on one core."""

import asyncio
import gc
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import count, cycle
from random import Random
from statistics import mean, median
from time import perf_counter
from typing import Any

import click
import httpx

from benchmarks import leaderboards
from benchmarks.entrants import PATIENCE_S, VARIANT, Field, enter_new_players, stock_pool
from benchmarks.inspected import Inspected, inspected, pass_verdict
from benchmarks.large_races import Owner, add_players
from benchmarks.postgresql import postgresql, settle
from benchmarks.processes import CannotMeasure, split_cores
from benchmarks.servers import DATABASES
from rushdeck.client import ClientError
from rushdeck.infra.common.batches import batches_of
from rushdeck.infra.db.connect import open_database
from rushdeck.loadtest.concurrency import run_concurrently
from rushdeck.loadtest.metrics import Histogram, Latency
from rushdeck.loadtest.process_setup import allow_open_files, run_fast
from rushdeck.loadtest.run import LoadRun, Plan
from rushdeck.loadtest.target_server import RushdeckTarget
from rushdeck.protocol import MAX_ENTRANTS

MAX_BOARD_MS = 1000
MAX_ACK_MS = 100
MAX_PAGE_RATIO = 1.5
MAX_INBOXES = 9000
"""With a socket for each seat, this stays within 20,000 open files."""
SPARE_FILES = 500
PLAYERS_PER_WRITE = 1000
"""Each new name takes a lock, and PostgreSQL has room for only so many."""
ROUNDS = 2
BYSTANDERS = Plan(races=25, seats=4, pace=2, seconds=PATIENCE_S)
DAILY, RUNNING, CLOSED = "a daily", "standings, round running", "standings, round closed"


@dataclass
class Start:
    seated_ms: float
    """When the last entrant was at their table. Both are from the round's `starts_at`."""
    boards_ms: list[float]
    faults: list[str]

    def shortfalls(self) -> list[str]:
        late = sum(ms > MAX_BOARD_MS for ms in self.boards_ms)
        return self.faults + [f"{late} boards took over {MAX_BOARD_MS} ms."] * bool(late)


@dataclass
class Close:
    last_board_s: float
    """From the round's `starts_at`. There is no target for so large a field."""
    seconds: float
    """Until the round was scored, and every entrant had been told of its end."""
    quiet: Latency
    closing: Latency
    """The acks of other players, before and during it."""
    faults: list[str]

    def shortfalls(self) -> list[str]:
        is_late = self.closing.max_ms > MAX_ACK_MS
        return self.faults + [f"A move was held up for over {MAX_ACK_MS} ms."] * is_late


@dataclass
class Pages:
    times_ms: dict[str, list[float]]
    """By leaderboard."""
    faults: list[str]

    def shortfalls(self) -> list[str]:
        most_ms = MAX_PAGE_RATIO * mean(self.times_ms[DAILY])
        return self.faults + [
            f"A page of {kind}, takes over {MAX_PAGE_RATIO} times as long as one of {DAILY}."
            for kind, times_ms in self.times_ms.items()
            if mean(times_ms) > most_ms
        ]


@dataclass
class Event:
    """A tournament on a server of its own, with everybody entered."""

    server: Inspected
    database_url: str
    http: httpx.AsyncClient
    path: str
    owners: list[Owner]
    field: Field

    async def post(self, action: str, token: str | None = None) -> Any:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        response = await self.http.post(f"{self.path}/{action}", json={}, headers=headers)
        if response.is_error:
            raise CannotMeasure(f"{action} was answered {response.text}")
        return response.json()

    async def play(self, inboxes: int) -> float:
        """Start the first round and have everybody make a move. Returns its `starts_at`."""
        field, tokens = self.field, [owner.token for owner in self.owners]
        await run_concurrently(field.open_inbox, tokens[:inboxes], at_once=100)
        gc.freeze()
        starts_at = (await self.post("start"))["rounds"][0]["starts_at"]

        async def ask_for_table(token: str) -> None:
            field.sit(token, (await self.post("rounds/1/attempt", token))["id"])

        await run_concurrently(ask_for_table, tokens[inboxes:], at_once=4)
        await field.wait_until(lambda: len(field.moved) == len(tokens), "made a move")
        return datetime.fromisoformat(starts_at).timestamp()

    async def close(self) -> None:
        round = (await self.post("end-round"))["rounds"][0]
        if round["status"] != "finished":
            raise CannotMeasure(f"The round that was ended is {round['status']}.")
        field = self.field
        await field.wait_until(lambda: len(field.saw_the_end) == len(self.owners), "saw the end")

    async def faults(self) -> list[str]:
        errors = dict(self.field.errors)
        return await self.server.faults() + [f"Entrants met errors: {errors}."] * bool(errors)


@asynccontextmanager
async def event(database: str, entrants: int, cores: set[int] | None) -> AsyncIterator[Event]:
    async with AsyncExitStack() as stack:
        options = ["--no-rate-limits"]
        if database == "postgresql":
            url, _ = await stack.enter_async_context(postgresql(cores))
            options += ["--database-url", url]
        server = await stack.enter_async_context(inspected(cores, *options))
        if database == "sqlite":
            url = f"sqlite:///{server.database}"
        http = await stack.enter_async_context(
            httpx.AsyncClient(base_url=f"{server.url}/api/v1", trust_env=False, timeout=PATIENCE_S)
        )
        async with aclosing(await open_database(url, timeout_s=None)) as db:
            await db.write(stock_pool, ROUNDS)
            (organiser,) = await db.write(add_players, 1, 0)
            http.headers["Authorization"] = f"Bearer {organiser.token}"
            wanted = {"name": "Benchmark", "variant": VARIANT, "rounds": [{}] * ROUNDS}
            id = (await http.post("/tournaments", json=wanted)).raise_for_status().json()["id"]
            owners = []
            for some in batches_of(range(entrants), PLAYERS_PER_WRITE):
                owners += await db.write(enter_new_players, id, len(some))
        if database == "postgresql":
            await settle(url)
        field = await stack.enter_async_context(aclosing(Field(server.url)))
        stack.callback(gc.unfreeze)  # Frozen, or this process's pauses would count as the server's.
        yield Event(server, url, http, f"/tournaments/{id}", owners, field)


async def start(database: str, entrants: int, cores: set[int] | None) -> Start:
    async with event(database, entrants, cores) as live:
        starts_at = await live.play(MAX_INBOXES)
        return Start(
            seated_ms=(max(live.field.seated_at.values()) - starts_at) * 1000,
            boards_ms=[(at - starts_at) * 1000 for at in live.field.board_at.values()],
            faults=await live.faults(),
        )


async def close(database: str, entrants: int, cores: set[int] | None, quiet_s: float = 3) -> Close:
    """The organiser ends a round in which every seat is still playing, which is the most work."""
    async with (
        event(database, entrants, cores) as live,
        LoadRun(RushdeckTarget(live.server.url), BYSTANDERS) as others,
    ):
        await others.set_up()
        starts_at = await live.play(MAX_INBOXES)
        gc.freeze()
        await _acks_during(others, lambda: asyncio.sleep(quiet_s))
        quiet = await _acks_during(others, lambda: asyncio.sleep(quiet_s))
        began, took_s = perf_counter(), list[float]()

        async def end_round() -> None:
            await live.close()
            took_s.append(perf_counter() - began)
            await asyncio.sleep(quiet_s)  # The last inboxes are still being told.

        closing = await _acks_during(others, end_round)
        errors = dict(others.metrics.errors)
        faults = await live.faults() + [f"Other players met errors: {errors}."] * bool(errors)
        return Close(
            max(live.field.board_at.values()) - starts_at, took_s[0], quiet, closing, faults
        )


async def _acks_during(run: LoadRun, work: Callable[[], Awaitable[None]]) -> Latency:
    """Each move is sent and timed from when it is due, whether or not the last has its answer."""
    metrics, began = run.metrics, perf_counter()
    metrics.ack, metrics.steady_from = Histogram(), began

    async def keep_moving() -> None:
        for number, player in zip(count(), cycle(run.players)):
            due_at = began + number / len(run.players) / (run.plan.pace or 1)
            while (wait_s := due_at - perf_counter()) > 0:
                await asyncio.sleep(max(wait_s, 0.001))
            player.move(due_at)

    moving = asyncio.create_task(keep_moving())
    try:
        await work()
    finally:
        moving.cancel()
    while metrics.unanswered and not metrics.errors and perf_counter() < began + PATIENCE_S:
        await asyncio.sleep(0.02)
    if metrics.unanswered or not (acks := metrics.ack.summary()):
        raise CannotMeasure(f"Moves went unanswered. Errors: {dict(metrics.errors)}")
    return acks


async def pages(database: str, entrants: int, cores: set[int] | None, seconds: float = 6) -> Pages:
    """A page around a random player, one request after another, beside a daily of the same size."""
    async with event(database, entrants, cores) as live:
        random = Random(0)
        results = [leaderboards.draw_result(random) for _ in range(entrants)]
        await live.play(MAX_INBOXES)
        await leaderboards.fill(live.database_url, results)
        if database == "postgresql":
            await settle(live.database_url)

        async def time_pages(path: str, player_ids: Iterable[str]) -> list[float]:
            times_ms, until = [], perf_counter() + seconds
            for around in cycle(random.sample(list(player_ids), entrants)):
                began = perf_counter()
                response = await live.http.get(path, params={"around": around})
                times_ms.append((perf_counter() - began) * 1000)
                page = response.raise_for_status().json()
                shown = [entry["player"]["id"] for entry in page["entries"]]
                if page["total"] != entrants or around not in shown:
                    raise CannotMeasure(f"{response.url} gave a wrong answer.")
                if perf_counter() > until:
                    break
            return times_ms

        standings, ids = f"{live.path}/standings", [owner.player.id for owner in live.owners]
        times_ms = {DAILY: await time_pages(leaderboards.DAY_BOARD, (r.player_id for r in results))}
        times_ms[RUNNING] = await time_pages(standings, ids)
        await live.close()
        times_ms[CLOSED] = await time_pages(standings, ids)
        return Pages(times_ms, await live.faults())


def _report_start(database: str, entrants: int | None, cores: set[int] | None) -> list[str]:
    run = run_fast(start(database, entrants or 1000, cores))
    click.echo(f"start of a live round of {len(run.boards_ms):,}, on {database}")
    click.echo(f"  ms from its start to the last entrant seated: {run.seated_ms:.0f}")
    boards = f"p50 {median(run.boards_ms):.0f}, max {max(run.boards_ms):.0f}"
    click.echo(f"  ms from its start to a board: {boards}")
    return run.shortfalls()


def _report_close(database: str, entrants: int | None, cores: set[int] | None) -> list[str]:
    run = run_fast(close(database, entrants := entrants or MAX_ENTRANTS, cores))
    click.echo(f"close of a live round of {entrants:,}, on {database}: {run.seconds:.1f} s")
    click.echo(f"  s from its start to the last board: {run.last_board_s:.1f}")
    for when, acks in ("before", run.quiet), ("during", run.closing):
        figures = f"p50 {acks.p50_ms:.0f}, p99 {acks.p99_ms:.0f}, max {acks.max_ms:.0f}"
        click.echo(f"  ack ms of others {when} it: {figures}, of {acks.count:,}")
    return run.shortfalls()


def _report_pages(database: str, entrants: int | None, cores: set[int] | None) -> list[str]:
    run = run_fast(pages(database, entrants := entrants or MAX_ENTRANTS, cores))
    click.echo(f"ms for a page of {entrants:,} entries, on {database}")
    for kind, ms in run.times_ms.items():
        click.echo(f"  {kind}: mean {mean(ms):.1f}, p50 {median(ms):.1f}, max {max(ms):.0f}")
    return run.shortfalls()


SCENARIOS = {"start": _report_start, "close": _report_close, "pages": _report_pages}


@click.command(context_settings={"show_default": True})
@click.argument("scenarios", nargs=-1, type=click.Choice(list(SCENARIOS)))
@click.option("--database", default="sqlite", type=click.Choice(DATABASES))
@click.option(
    "--entrants",
    type=click.IntRange(1, MAX_ENTRANTS),
    help="By default 1,000 for start, and 10,000 for the others.",
)
@click.option("--no-pin", is_flag=True, help="Let the system choose the cores.")
def main(scenarios: tuple[str, ...], database: str, entrants: int | None, no_pin: bool) -> None:
    """Exit 1 unless boards come within 1 s, no move waits over 100 ms, and pages are cheap."""
    most = entrants or MAX_ENTRANTS
    files = most + min(most, MAX_INBOXES) + SPARE_FILES
    if (allowed := allow_open_files(files)) < files:
        raise click.ClickException(f"Only {allowed} files may be open. Raise ulimit -n.")
    cores, shortfalls = None if no_pin else split_cores(), []
    try:
        for name in scenarios or SCENARIOS:
            shortfalls += SCENARIOS[name](database, entrants, cores)
    except (CannotMeasure, ClientError) as error:
        raise click.ClickException(str(error)) from None
    pass_verdict(shortfalls, "Every target was met.")


if __name__ == "__main__":
    main()
