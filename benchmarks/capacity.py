"""The most players, each moving every 2 s, that one core serves with an ack p99 under 50 ms."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from math import inf, isqrt

from benchmarks.loads import Figures, Settings, measure_load
from benchmarks.servers import running
from rushdeck.client import ClientError
from rushdeck.loadtest.run import Plan

PLAN = Plan(races=1, pace=0.5, seconds=10, head_start=2)
MAX_ACK_P99_MS = 50
FEWEST_RACES, MOST_RACES = 250, 4500
STEPS = 5
"""Each halves the range on a log scale, so the answer is within 10%."""


async def capacity(name: str, settings: Settings) -> Figures:
    async def measure(races: int) -> Figures:
        async with running(name, settings.cores) as server:
            try:
                return await measure_load(server, settings.sized(replace(PLAN, races=races)))
            except ClientError:  # It could not even seat them.
                return {"errors": 1}

    return await search(measure, 1 if settings.quick else STEPS)


async def search(measure: Callable[[int], Awaitable[Figures]], steps: int) -> Figures:
    """The figures of the largest load that was served, with its players as `capacity`."""
    served, too_many = FEWEST_RACES, MOST_RACES
    best: Figures = {"players": 0}
    for _ in range(steps):
        races = isqrt(served * too_many)
        figures = await measure(races)
        if figures["errors"] or figures.get("ack_p99_ms", inf) >= MAX_ACK_P99_MS:
            too_many = races
        else:
            served, best = races, figures
    return {"capacity": best["players"], **best}
