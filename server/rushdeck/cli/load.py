"""`rushdeck load`: a measured load on a server."""

import asyncio
import math
from time import perf_counter

import click
import msgspec
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Table

from rushdeck.cli.terminal import counted, plain_console, sanitize
from rushdeck.client import ApiError, ClientError
from rushdeck.loadtest.metrics import Report
from rushdeck.loadtest.move_scripts import LONGEST_LINE
from rushdeck.loadtest.process_setup import allow_open_files, run_fast
from rushdeck.loadtest.run import LoadRun, Plan
from rushdeck.loadtest.target_server import RushdeckTarget
from rushdeck.protocol import ErrorCode

MAX_SOCKETS = 20_000
SPARE_FILES = 100
BUSY_GENERATOR = 0.9
_LIMITS_ADVICE = "For a load test, start the server with --no-rate-limits."


class _NonNanRange(click.FloatRange):
    def convert(
        self, value: float, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        number: float = super().convert(value, param, ctx)
        if math.isnan(number):  # NaN passes every range check.
            self.fail(f"{value} is not a number.", param, ctx)
        return number


@click.command(short_help="Put a measured load on a server.")
@click.argument("server", metavar="URL")
@click.option("--races", type=click.IntRange(1, MAX_SOCKETS), default=25, help="Races at once.")
@click.option("--seats", type=click.IntRange(1, 100), default=4, help="Players in each race.")
@click.option("--spectators", type=click.IntRange(0, 2000), default=0, help="Of each race.")
@click.option(
    "--pace", type=_NonNanRange(0.01, 100), default=2, help="Moves a second of each player."
)
@click.option("--flat-out", is_flag=True, help="Send each move as soon as the last is acked.")
@click.option(
    "--seconds", type=_NonNanRange(0.1, 3600), default=10, help="How long to measure for."
)
@click.option(
    "--warm-up", type=_NonNanRange(0, 600), default=2, help="Seconds of play before that."
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def load(
    server: str,
    races: int,
    seats: int,
    spectators: int,
    pace: float,
    flat_out: bool,
    seconds: float,
    warm_up: float,
    as_json: bool,
) -> None:
    """Play legal games on the server at URL, and report its speed. Exits 1 if there were errors.

    Use a server of your own, started with --no-rate-limits. The players and races that this makes
    stay in its database. Latency is counted from when a move was due, so that stalls show.
    """
    plan = Plan(races, seats, spectators, None if flat_out else pace, seconds, warm_up)
    _check(plan)
    try:
        report = run_fast(_run(server, plan, as_json))
    except ClientError as error:
        limited = isinstance(error, ApiError) and error.code == ErrorCode.RATE_LIMITED
        advice = f" {_LIMITS_ADVICE}" if limited else ""
        raise click.ClickException(sanitize(f"{error}{advice}")) from error
    if report.errors:
        raise SystemExit(1)


def _check(plan: Plan) -> None:
    sockets = plan.races * (plan.seats + plan.spectators)
    if sockets > MAX_SOCKETS:
        raise click.UsageError(f"That takes {sockets:,} sockets; the most is {MAX_SOCKETS:,}.")
    if plan.line_length > LONGEST_LINE:
        raise click.UsageError(
            f"That takes {plan.line_length:,} moves a player, and a game has room for "
            f"{LONGEST_LINE:,}. Lower --pace or --seconds."
        )
    if (allowed := allow_open_files(sockets + SPARE_FILES)) < sockets + SPARE_FILES:
        raise click.ClickException(
            f"That takes {sockets:,} sockets, and this process may open only {allowed:,} files. "
            "Raise `ulimit -n`, or lower --races."
        )


async def _run(server: str, plan: Plan, as_json: bool) -> Report:
    notes = plain_console(stderr=True)
    target = RushdeckTarget(server)
    async with LoadRun(target, plan) as load_run:
        progress_task = asyncio.create_task(_show_progress(notes, load_run))
        try:
            await load_run.set_up()
            report = await load_run.play()
        finally:
            progress_task.cancel()
            await asyncio.wait([progress_task])
        if as_json:
            click.echo(msgspec.json.format(msgspec.json.encode(report)))
        else:
            _print_table(plain_console(), report)
        for warning in _warnings(plan, report):
            notes.print(warning, soft_wrap=True)
        load_run.disconnect()
        try:
            await target.end_races(load_run.races)
        except ClientError as error:
            notes.print(sanitize(f"Some races were left to time out. {error}"), soft_wrap=True)
    return report


async def _show_progress(console: Console, load_run: LoadRun) -> None:
    if not console.is_terminal:
        return
    plan, metrics = load_run.plan, load_run.metrics
    columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[detail]}")
    with Progress(*columns, console=console, transient=True, auto_refresh=False) as progress:
        task = progress.add_task("", detail="")
        while True:
            steady_s = perf_counter() - metrics.steady_from
            if math.isinf(steady_s):
                stage, done = "Seating", len(load_run.races) / plan.races
                detail = counted(len(load_run.players), "player")
            else:
                stage, done = "Measuring" if steady_s > 0 else "Warming up", steady_s / plan.seconds
                detail = (
                    f"{counted(metrics.acked, 'move')}, {counted(metrics.errors.total(), 'error')}"
                )
            percent = 100 * max(0, done)
            progress.update(task, description=stage, completed=percent, detail=detail, refresh=True)
            await asyncio.sleep(0.5)


def _print_table(console: Console, report: Report) -> None:
    pace = f"{report.pace:g} moves a second each" if report.pace else "flat out"
    watching = f" with {counted(report.spectators, 'spectator')}" if report.spectators else ""
    console.print(
        f"{counted(report.players, 'player')} in {counted(report.races, 'race')}{watching}, {pace}"
    )
    console.print(
        f"{counted(report.moves, 'move')} in {report.seconds:.1f} s: "
        f"{report.moves_per_s:,.0f} a second\n"
    )
    table = Table("Latency", box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in ("p50 ms", "p99 ms", "max ms", "Count"):
        table.add_column(heading, justify="right")
    for name, latency in (("Ack", report.ack), ("Rival", report.rival)):
        if latency:
            times = (latency.p50_ms, latency.p99_ms, latency.max_ms)
            table.add_row(name, *(f"{ms:,.1f}" for ms in times), f"{latency.count:,}")
    console.print(table)
    errors = ", ".join(f"{count:,} {kind}" for kind, count in sorted(report.errors.items()))
    console.print("\nErrors:", sanitize(errors or "none"))


def _warnings(plan: Plan, report: Report) -> list[str]:
    warnings = []
    if report.generator_cpu > BUSY_GENERATOR:
        warnings.append("This command kept its core busy, so the server may be faster than shown.")
    if plan.pace is None and report.seconds < 0.9 * plan.seconds:
        warnings.append(f"The run ended early, when a game reached move {LONGEST_LINE:,}.")
    if ErrorCode.RATE_LIMITED in report.errors:
        warnings.append(_LIMITS_ADVICE)
    return warnings
