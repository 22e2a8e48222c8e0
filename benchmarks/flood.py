"""`python -m benchmarks.flood`: honest players beside hostile clients, at the default limits.

It needs Linux, where all of 127.0.0.0/8 is loopback, so that clients can have their own addresses.
"""

import asyncio
from collections import Counter
from dataclasses import dataclass
from itertools import cycle
from random import Random

import click

from benchmarks.flood_clients import CUT_OFF, HABITS, Habit, TargetRace, keep_visiting
from benchmarks.inspected import MIB, Inspected, inspected, pass_verdict
from benchmarks.many_hosts import ManyHosts, keep_one_address
from benchmarks.processes import CannotMeasure, split_cores
from rushdeck.loadtest.metrics import Report
from rushdeck.loadtest.process_setup import allow_open_files
from rushdeck.loadtest.run import LoadRun, Plan
from rushdeck.loadtest.target_server import RushdeckTarget

TARGET_MS = 100
MAX_GROWTH = 0.05
"""How much peak memory may grow, from the middle third of the run to the last."""
SAMPLES = 30
SEATS = 4


@dataclass
class Flood:
    honest: Report
    endings: dict[str, Counter[str]]
    """For each habit, how its visits ended."""
    resident_mib: list[float]
    """The peak in each third of the run."""
    server_cpu: float
    faults: list[str]

    def shortfalls(self) -> list[str]:
        found = list(self.faults)
        if not self.honest.ack or self.honest.ack.p99_ms >= TARGET_MS:
            found.append(f"The ack p99 is not under {TARGET_MS} ms.")
        if self.honest.errors:
            found.append(f"Honest players met errors: {self.honest.errors}.")
        if self.resident_mib[2] > self.resident_mib[1] * (1 + MAX_GROWTH):
            found.append("Memory did not level off.")
        for habit, endings in self.endings.items():
            if not endings.keys() - {CUT_OFF}:
                found.append(f"No client that {habit} got through a whole visit.")
            if "close 1011" in endings:
                found.append(f"A client that {habit} got close code 1011.")
        return found


def flood(plan: Plan, habits: dict[Habit, int], pause_s: float, cores: set[int] | None) -> Flood:
    with asyncio.Runner(loop_factory=ManyHosts) as runner:
        return runner.run(_flood(plan, habits, pause_s, cores))


async def _flood(
    plan: Plan, habits: dict[Habit, int], pause_s: float, cores: set[int] | None
) -> Flood:
    endings = {habit: Counter[str]() for habit in habits}
    random, cpu_s = Random(0), list[float]()

    async def misbehave(habit: Habit, target: TargetRace) -> None:
        keep_one_address()
        await asyncio.sleep(random.uniform(0, plan.warm_up_s))
        await keep_visiting(habit, target, pause_s, endings[habit])

    async with inspected(cores) as server, LoadRun(RushdeckTarget(server.url), plan) as load_run:
        targets = cycle(await TargetRace.for_each_seat(server.url))
        await load_run.set_up()
        async with asyncio.TaskGroup() as group:
            hostile = [
                group.create_task(misbehave(habit, next(targets)))
                for habit, clients in habits.items()
                for _ in range(clients)
            ]
            peaks = group.create_task(_peaks_of_memory(server, plan))
            report = await load_run.play(lambda: cpu_s.append(server.cpu_s()))
            for client in hostile:
                client.cancel()
        return Flood(
            honest=report,
            endings={habit.__name__.replace("_", " "): endings[habit] for habit in habits},
            resident_mib=peaks.result(),
            server_cpu=(cpu_s[1] - cpu_s[0]) / report.seconds,
            faults=await server.faults(),
        )


async def _peaks_of_memory(server: Inspected, plan: Plan) -> list[float]:
    await asyncio.sleep(plan.warm_up_s)
    samples = []
    for _ in range(SAMPLES):
        await asyncio.sleep(plan.seconds / SAMPLES)
        samples.append(server.resident_bytes() / MIB)
    third = SAMPLES // 3
    return [max(samples[at : at + third]) for at in range(0, SAMPLES, third)]


@click.command(context_settings={"show_default": True})
@click.option("--players", default=1000, type=click.IntRange(SEATS, 10_000), help="Honest ones.")
@click.option("--seconds", default=60, type=click.IntRange(1, 1200))
@click.option(
    "--pause",
    default=1.0,
    type=click.FloatRange(0),
    help="Seconds before a hostile client that was turned away comes back.",
)
@click.option("--no-pin", is_flag=True, help="Let the system choose the cores.")
def main(players: int, seconds: int, pause: float, no_pin: bool) -> None:
    """Exit 1 unless honest players are served quickly and the server's memory levels off."""
    allow_open_files(players + 2 * sum(HABITS.values()))
    plan = Plan(races=players // SEATS, seats=SEATS, pace=1, seconds=seconds, warm_up_s=5)
    try:
        run = flood(plan, HABITS, pause, None if no_pin else split_cores())
    except CannotMeasure as error:
        raise click.ClickException(str(error)) from None
    for (habit, endings), clients in zip(run.endings.items(), HABITS.values(), strict=True):
        ended = ", ".join(f"{times} × {how}" for how, times in endings.most_common())
        click.echo(f"{clients:4} {habit:22}{ended}")
    click.echo(f"{run.honest.players} honest players, {run.honest.moves_per_s:.0f} moves/s")
    if ack := run.honest.ack:
        click.echo(f"ack ms: p50 {ack.p50_ms:.1f}, p99 {ack.p99_ms:.1f}, max {ack.max_ms:.1f}")
    click.echo(f"peak MiB in each third: {', '.join(f'{mib:.0f}' for mib in run.resident_mib)}")
    click.echo(f"CPU: server {run.server_cpu:.0%}, generator {run.honest.generator_cpu:.0%}")
    pass_verdict(run.shortfalls(), f"The ack p99 is under {TARGET_MS} ms, and memory levels off.")


if __name__ == "__main__":
    main()
