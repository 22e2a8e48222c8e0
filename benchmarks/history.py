"""Whether a move, a replay and a profile cost more in a database of ten times the games.

Both databases have the same players, so each player's own history is ten times as long too.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from random import Random
from statistics import median

from benchmarks import postgresql
from benchmarks.loads import Figures, Settings, play_measured
from benchmarks.servers import Rushdeck, unlaunched
from benchmarks.stored_games import Stored, fill
from rushdeck.client import Client
from rushdeck.features.replays.model.verify import verify_replay
from rushdeck.loadtest.run import LoadRun, Plan

EVENTS = {"small": 1_000_000, "large": 10_000_000}
QUICK_EVENTS = {"small": 2000, "large": 20_000}
PLAYERS = 400
MOVES = Plan(races=75, seconds=8, warm_up_s=1, head_start=10)
# Few enough that the page is full for nearly every player of the small database as well.
RACES_PER_PROFILE = 10
BATCHES = 3
# CPU time is read in steps of 10 ms, so a batch must last many steps.
READS_PER_BATCH = 250

Read = Callable[[Client, Stored, Random], Awaitable[None]]


async def history(database: str, settings: Settings) -> Figures:
    servers: dict[str, Rushdeck] = {}
    stored: dict[str, Stored] = {}
    async with AsyncExitStack() as stack:
        for size, events in (QUICK_EVENTS if settings.quick else EVENTS).items():
            servers[size] = await stack.enter_async_context(unlaunched(database, settings.cores))
            stored[size] = await _fill_and_launch(
                servers[size], events, 8 if settings.quick else PLAYERS
            )
        figures = await _cost_of_moves(servers, settings.sized(MOVES))
        reads, batches = (10, 1) if settings.quick else (READS_PER_BATCH, BATCHES)
        for name, read in (("replay", _replay), ("profile", _profile)):
            costs: dict[str, list[float]] = {size: [] for size in servers}
            for batch in range(batches):
                for size, server in servers.items():
                    costs[size].append(await _cost(read, server, stored[size], reads, batch))
            figures |= {f"{name}_us_{size}": median(costs[size]) for size in servers}
    for name in ("move", "replay", "profile"):
        if small := figures[f"{name}_us_small"]:
            figures[f"{name}_growth"] = figures[f"{name}_us_large"] / small
    return figures


async def _fill_and_launch(server: Rushdeck, events: int, players: int) -> Stored:
    stored = await fill(server.database_url, events, players)
    if server.database_url.startswith("postgresql"):
        await postgresql.settle(server.database_url)
    await server.launch()
    async with Client(server.url) as client:
        for race_id in (stored.race_ids[0], stored.race_ids[-1]):
            verify_replay(await client.replay(race_id))
    return stored


async def _cost_of_moves(servers: dict[str, Rushdeck], plan: Plan) -> Figures:
    """Measure both servers at once, so that any noise affects them equally."""
    async with AsyncExitStack() as stack:
        load_runs = [
            await stack.enter_async_context(LoadRun(s.target(), plan)) for s in servers.values()
        ]
        for load_run in load_runs:
            await load_run.set_up()
        runs = await asyncio.gather(*map(play_measured, servers.values(), load_runs))
    costs = {
        f"move_us_{size}": run.get("cpu_us_per_move", 0)
        for size, run in zip(servers, runs, strict=True)
    }
    return {**costs, "errors": sum(run["errors"] for run in runs)}


async def _cost(read: Read, server: Rushdeck, stored: Stored, reads: int, seed: int) -> float:
    """Microseconds of the server's CPU for one of a stream of reads."""
    random = Random(seed)
    async with Client(server.url) as client:
        await read(client, stored, random)
        cpu_s = server.cpu_s()
        for _ in range(reads):
            await read(client, stored, random)
        return 1e6 * (server.cpu_s() - cpu_s) / reads


async def _replay(client: Client, stored: Stored, random: Random) -> None:
    await client.replay(random.choice(stored.race_ids))


async def _profile(client: Client, stored: Stored, random: Random) -> None:
    player_id = random.choice(stored.player_ids)
    await client.profile(player_id)
    await client.history(player_id, limit=RACES_PER_PROFILE)
