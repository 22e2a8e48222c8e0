"""The deal pool's CPU per proven deal. Other scenarios choose their seeds, so they miss it."""

import asyncio
from contextlib import aclosing
from time import perf_counter

from benchmarks.loads import Figures, Settings
from benchmarks.processes import CannotMeasure
from benchmarks.servers import unlaunched
from rushdeck.features.deals.service.pool_filler import DEFAULT_POOL_SIZE
from rushdeck.features.deals.store import count_deals
from rushdeck.infra.db.connect import open_database
from rushdeck.infra.db.database import Database

DEALS = 100
TIMEOUT_S = 150


async def deals(database: str, settings: Settings) -> Figures:
    """Measure the mean over the variants, since the pool alternates between them."""
    async with unlaunched(database, settings.cores) as server:
        await server.launch(DEFAULT_POOL_SIZE)
        async with aclosing(await open_database(server.database_url)) as db:
            first = await _wait_for_deals(db, 1)  # By now the worker has started up.
            cpu_s = server.cpu_s()
            count = await _wait_for_deals(db, first + (1 if settings.quick else DEALS)) - first
        cpu_ms = 1000 * (server.cpu_s() - cpu_s)
        return {"deals": count, "cpu_ms_per_deal": cpu_ms / count, "errors": 0}


async def _wait_for_deals(db: Database, wanted: int) -> int:
    deadline = perf_counter() + TIMEOUT_S
    while perf_counter() < deadline:
        held = sum(counts.total() for counts in (await db.read(count_deals)).values())
        if held >= wanted:
            return held
        await asyncio.sleep(0.05)
    raise CannotMeasure(f"The pool did not reach {wanted} deals in {TIMEOUT_S} s.")
