"""`python -m benchmarks`: measure Rushdeck against its targets and its peers."""

import signal
import tempfile
from pathlib import Path
from time import perf_counter

import click

from benchmarks.capacity import MOST_RACES, PLAN
from benchmarks.loads import Settings
from benchmarks.processes import CannotMeasure, split_cores
from benchmarks.results import Result, Results, current_setting, read_results, write_results
from benchmarks.scenarios import SCENARIOS
from benchmarks.servers import TITLES, check_installed
from benchmarks.tables import scenario_table, targets_table
from rushdeck.client import ClientError
from rushdeck.loadtest.process_setup import allow_open_files, run_fast

OPEN_FILES = MOST_RACES * PLAN.seats + 1000


@click.command(context_settings={"max_content_width": 100})
@click.argument("scenarios", nargs=-1, type=click.Choice(list(SCENARIOS)))
@click.option(
    "--server",
    "-s",
    "servers",
    multiple=True,
    type=click.Choice(list(TITLES)),
    help="Measure only this one. Give it again for another.",
)
@click.option(
    "--rounds", type=click.IntRange(1, 50), help="In place of each scenario's own number."
)
@click.option("--seconds", type=click.IntRange(1, 600), help="In place of each load's own length.")
@click.option("--quick", is_flag=True, help="Tiny sizes, to check that the benchmark works.")
@click.option(
    "--pin/--no-pin", default=True, help="Give the server one core, and the load the rest."
)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The JSON file. Scenarios that are not run keep their results in it. [default: a new one]",
)
def main(
    scenarios: tuple[str, ...],
    servers: tuple[str, ...],
    rounds: int | None,
    seconds: int | None,
    quick: bool,
    pin: bool,
    output: Path | None,
) -> None:
    """Run the named scenarios, or all. Exits 1 if a run had errors, but not for a missed target."""
    chosen = {
        name: wanted
        for name in scenarios or SCENARIOS
        if (wanted := [s for s in SCENARIOS[name].servers if s in (servers or TITLES)])
    }
    if not chosen:
        raise click.UsageError("None of those scenarios runs on those servers.")
    output = output or Path(tempfile.mkdtemp(prefix="rushdeck-results-")) / "results.json"
    fresh: Results = {}
    try:
        for server in {server for wanted in chosen.values() for server in wanted}:
            check_installed(server)
        if allow_open_files(OPEN_FILES) < OPEN_FILES and not quick:
            raise CannotMeasure(f"This takes {OPEN_FILES:,} open files. Raise `ulimit -n`.")
        earlier = read_results(output) if output.exists() else {}
        write_results(output, earlier)
        settings = Settings(split_cores() if pin and not quick else None, quick, seconds)
        for name, wanted in chosen.items():
            times = rounds or (1 if quick else SCENARIOS[name].rounds)
            fresh[name] = run_fast(_run(name, wanted, times, settings))
            write_results(output, earlier | fresh)
            click.echo(f"\n{name}\n\n{scenario_table(fresh[name])}\n")
    except (CannotMeasure, ClientError) as error:
        click.echo(err=True)
        raise click.ClickException(str(error)) from error
    click.echo(f"{targets_table(fresh)}\n\nThe results are in {output}")
    if any(result.errors(server) for result in fresh.values() for server in result.rounds):
        raise click.ClickException("Some runs had errors.")


async def _run(name: str, servers: list[str], rounds: int, settings: Settings) -> Result:
    """Run a scenario. Servers alternate in each round, so a slow period affects them all."""
    result = Result(current_setting(), settings.quick, {server: [] for server in servers})
    for round_number in range(1, rounds + 1):
        for server in servers:
            click.echo(
                f"{name}, round {round_number} of {rounds}: {TITLES[server]}", nl=False, err=True
            )
            began = perf_counter()
            figures = await SCENARIOS[name].measure(server, settings)
            result.rounds[server].append({key: round(value, 3) for key, value in figures.items()})
            click.echo(f" ({perf_counter() - began:.0f} s)", err=True)
    return result


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are stopped.
    main()
