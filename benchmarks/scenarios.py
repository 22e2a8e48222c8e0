"""The measurements. Each starts one server, puts a load on it and returns named figures."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import NamedTuple

from benchmarks.capacity import capacity
from benchmarks.daily_costs import daily_costs
from benchmarks.deals import deals
from benchmarks.history import history
from benchmarks.loads import Figures, Settings, measure_load
from benchmarks.processes import CannotMeasure
from benchmarks.servers import DATABASES, WITH_PEERS, WITH_RELEASE, running, rushdeck
from rushdeck.client import ClientError
from rushdeck.client.backoff import Backoff
from rushdeck.loadtest.run import LoadRun, Plan
from rushdeck.loadtest.simulated_client import SimulatedClient
from rushdeck.loadtest.target_server import WRONG_STATE

# The head start gets the games past their first, small boards, and warms up Node's compiler.
PACED = Plan(races=150, seconds=6, warm_up_s=1, head_start=30)
FLAT_OUT = Plan(races=100, pace=None, seconds=4, warm_up_s=2)
CROWD = Plan(races=1000, pace=0.5, seconds=12, head_start=10)
AUDIENCE = Plan(races=1, seats=100, spectators=1000, seconds=10, head_start=30)
IDLE = Plan(races=2500, pace=1, seconds=0, warm_up_s=0, head_start=1)
RESTART = Plan(races=500, pace=1, seconds=1, warm_up_s=0, head_start=200)

RESTART_TIMEOUT_S = 120


async def under_load(plan: Plan, name: str, settings: Settings) -> Figures:
    async with running(name, settings.cores) as server:
        return await measure_load(server, settings.sized(plan))


async def idle(database: str, settings: Settings) -> Figures:
    """The server's memory per idle socket, with its race and position. Each seat has moved once."""
    async with rushdeck(database, settings.cores) as server:
        async with LoadRun(server.target(), replace(IDLE, races=1)) as first:
            await first.set_up()  # Keep one-off loading out of the figure.
        before = server.resident_bytes()
        async with LoadRun(server.target(), settings.sized(IDLE)) as load_run:
            await load_run.set_up()
            grown = server.resident_bytes() - before
            cpu_s, began = server.cpu_s(), perf_counter()
            await asyncio.sleep(0.1 if settings.quick else 3)
            return {
                "players": len(load_run.players),
                "kib_per_socket": grown / 1024 / len(load_run.players),
                "server_cpu": (server.cpu_s() - cpu_s) / (perf_counter() - began),
                "errors": load_run.metrics.errors.total(),
            }


async def restart(name: str, settings: Settings) -> Figures:
    """The time from relaunching a killed server until every player has another move acked."""

    async with (
        rushdeck(name, settings.cores) as server,
        LoadRun(server.target(), settings.sized(RESTART)) as load_run,
    ):
        await load_run.set_up()
        metrics = load_run.metrics
        errors = metrics.errors.total()
        server.kill()
        load_run.disconnect()
        began = perf_counter()
        await server.launch()
        up_s = perf_counter() - began
        try:
            async with asyncio.timeout(RESTART_TIMEOUT_S):
                retries = await asyncio.gather(*map(_resume, load_run.players))
                while metrics.unanswered:
                    await asyncio.sleep(0.01)
        except TimeoutError:
            raise CannotMeasure(f"Not all played again within {RESTART_TIMEOUT_S} s.") from None
        return {
            "players": len(load_run.players),
            "server_up_s": up_s,
            "all_playing_s": perf_counter() - began,
            "retries": sum(retries),
            "errors": errors + metrics.rejected + metrics.errors[WRONG_STATE],
        }


async def _resume(player: SimulatedClient) -> int:
    """Reconnect with the Python client's backoff, and move. Returns the number of retries."""
    backoff, retries = Backoff(RESTART_TIMEOUT_S), 0
    while True:
        try:
            await player.connect()
        except ClientError:
            player.disconnect()
            retries += 1
            if not await backoff.pause():
                raise
        else:
            player.move(perf_counter())
            return retries


class Scenario(NamedTuple):
    measure: Callable[[str, Settings], Awaitable[Figures]]
    servers: tuple[str, ...]
    rounds: int = 1


SCENARIOS = {
    "paced": Scenario(partial(under_load, PACED), WITH_PEERS, rounds=3),
    "flat-out": Scenario(partial(under_load, FLAT_OUT), WITH_PEERS, rounds=3),
    "capacity": Scenario(capacity, WITH_PEERS),
    "crowd": Scenario(partial(under_load, CROWD), DATABASES),
    "idle": Scenario(idle, ("sqlite",)),
    "audience": Scenario(partial(under_load, AUDIENCE), DATABASES),
    "restart": Scenario(restart, WITH_RELEASE, rounds=3),
    "daily": Scenario(daily_costs, WITH_RELEASE, rounds=3),
    "history": Scenario(history, DATABASES),
    "deals": Scenario(deals, ("sqlite",)),
}
