"""How soon a new server has proven deals: `python -m benchmarks.solver_pool`.

The clock starts before `rushdeck serve` does, on a SQLite database that does not yet exist.
The worker runs at low priority, so this needs a quiet machine.
"""

import asyncio
from collections import Counter
from contextlib import aclosing
from time import perf_counter

import click

from benchmarks.servers import unlaunched
from benchmarks.solver import judge
from rushdeck.features.deals.service.pool_filler import DEFAULT_POOL_SIZE
from rushdeck.features.deals.store import count_deals
from rushdeck.infra.db.connect import open_database
from rushdeck.infra.db.database import Database
from rushdeck.rules import VARIANTS

FIRST_DEALS = 3
TARGET_S = 10
TIMEOUT_S = 120


async def first_deals_s() -> float:
    async with unlaunched("sqlite", None) as server:
        began = perf_counter()
        await server.launch(DEFAULT_POOL_SIZE)
        async with aclosing(await open_database(server.database_url)) as db:
            while await _fewest(db) < FIRST_DEALS and perf_counter() < began + TIMEOUT_S:
                await asyncio.sleep(0.1)
            took_s = perf_counter() - began
            click.echo(f"  {took_s:.1f} s, with {server.cpu_s():.1f} s of CPU")
        return took_s


async def _fewest(db: Database) -> int:
    held = await db.read(count_deals)
    return min(held.get(variant, Counter()).total() for variant in VARIANTS)


@click.command(help=__doc__)
@click.option("--rounds", default=5, type=click.IntRange(min=1), help="How many servers to start.")
def main(rounds: int) -> None:
    click.echo(f"Until a new database has {FIRST_DEALS} deals of each variant")
    slowest_s = max(asyncio.run(first_deals_s()) for _ in range(rounds))
    met = judge(f"slowest of {rounds}: {slowest_s:.1f} s", f"{TARGET_S} s", slowest_s <= TARGET_S)
    raise SystemExit(0 if met else 1)


if __name__ == "__main__":
    main()
