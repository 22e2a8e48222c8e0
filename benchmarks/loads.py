"""What the scenarios share: their settings, and a load with the server's CPU read around it."""

import time
from dataclasses import dataclass, replace

from benchmarks.servers import Server
from rushdeck.loadtest.run import LoadRun, Plan

Figures = dict[str, float]


@dataclass(frozen=True)
class Settings:
    cores: set[int] | None
    """Where servers run, or None for anywhere."""
    quick: bool
    seconds: float | None = None
    """How long to measure a load for, if not the scenario's own time."""

    def sized(self, plan: Plan) -> Plan:
        if self.quick:
            plan = replace(
                plan,
                races=min(plan.races, 2),
                seats=min(plan.seats, 6),
                spectators=min(plan.spectators, 5),
                pace=plan.pace and 20,
                seconds=0.4,
                warm_up_s=0.1,
                head_start=min(plan.head_start, 5),
                max_moves=500,
            )
        return replace(plan, seconds=self.seconds or plan.seconds)


async def measure_load(server: Server, plan: Plan) -> Figures:
    async with LoadRun(server.target(), plan) as load_run:
        await load_run.set_up()
        return await play_measured(server, load_run)


async def play_measured(server: Server, load_run: LoadRun) -> Figures:
    readings: list[tuple[float, float]] = []
    report = await load_run.play(lambda: readings.append((server.cpu_s(), time.perf_counter())))
    (cpu_before_s, began), (cpu_after_s, ended) = readings
    server_cpu = (cpu_after_s - cpu_before_s) / (ended - began)
    figures: Figures = {
        "players": report.players,
        "moves_per_s": report.moves_per_s,
        "server_cpu": server_cpu,
        "generator_cpu": report.generator_cpu,
        "errors": sum(report.errors.values()),
        **{f"errors_{kind}": count for kind, count in report.errors.items()},
    }
    if report.moves_per_s:
        figures["cpu_us_per_move"] = 1e6 * server_cpu / report.moves_per_s
    for name, latency in (("ack", report.ack), ("rival", report.rival)):
        if latency:
            figures |= {f"{name}_p50_ms": latency.p50_ms, f"{name}_p99_ms": latency.p99_ms}
    return figures
