"""`python -m benchmarks.leaderboards`: time a crowded day's leaderboards, over HTTP."""

import asyncio
import contextlib
from datetime import date
from random import Random
from statistics import median, quantiles
from time import perf_counter

import click
import httpx
from sqlalchemy import Connection, insert

from benchmarks.postgresql import settle
from benchmarks.processes import CannotMeasure
from benchmarks.servers import DATABASES, unlaunched
from rushdeck.features.deals.tables import dailies
from rushdeck.features.leaderboards.model.scores import Result, period_rows, score_of
from rushdeck.features.leaderboards.store import rank_counts
from rushdeck.features.leaderboards.store.results import add_results
from rushdeck.features.leaderboards.tables import leaderboard_rows
from rushdeck.features.players.tables import players
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.model.ranking import ranks
from rushdeck.features.races.store.read import RACE_COLUMNS
from rushdeck.features.races.tables import races
from rushdeck.infra.common.cursors import encode_cursor
from rushdeck.infra.common.identifiers import new_id
from rushdeck.infra.db.connect import open_database

TARGET_MS = 25
WEEK_TO_DAY = 1.3
"""The target for `around`'s 95th percentile on a week's leaderboard, against a day's."""
VARIANT, DAY = "double-gold-rush", date(2024, 1, 10)
DAY_BOARD = f"/daily/{VARIANT}/{DAY}/leaderboard"
WEEK_BOARD = f"/leaderboards/{VARIANT}/week/2024-W02"
MONTH_BOARD = f"/leaderboards/{VARIANT}/month/2024-01"
RESULTS_PER_COMMIT = 5000
WARM_UP = 20


def draw_result(random: Random) -> Result:
    """A third win in about ten minutes, a tenth tie on no cards, and one in 20 is flagged."""
    luck = random.random()
    if luck < 0.35:
        cards, time_ms = 104, min(round(600_000 * random.lognormvariate(0, 0.35)), 1_799_999)
    elif luck < 0.9:
        cards, time_ms = random.randint(1, 60), random.randrange(1_800_000)
    else:
        cards, time_ms = 0, 0
    flagged = random.random() < 0.05
    return Result(new_id(random), 0, new_id(random), VARIANT, DAY, cards, time_ms, flagged)


def store(conn: Connection, results: list[Result], changes: rank_counts.Changes) -> None:
    """The rows that ended attempts leave in the tables that a leaderboard reads."""
    player_rows, race_rows, placed = [], [], []
    for result in results:
        player_id = result.player_id
        name = {"name": player_id, "name_key": player_id, "name_skeleton": player_id}
        player_rows.append({"id": player_id, "bot": False, "created_at": 0, **name})
        race = Race(
            id=result.race_id,
            kind="daily",
            variant=VARIANT,
            seed="seed",
            day=DAY,
            capacity=1,
            creator_id=player_id,
            created_at=0,
            active_at=0,
            status="finished",
        )
        race_rows.append({name: getattr(race, name) for name in RACE_COLUMNS})
        rows = period_rows([result], bots=False)
        placed += [{"player_id": player_id, **row._asdict()} for row in rows]
        changes.count(rows, +1)
    conn.execute(insert(players), player_rows)
    conn.execute(insert(races), race_rows)
    add_results(conn, results)
    conn.execute(insert(leaderboard_rows), placed)


async def fill(database_url: str, results: list[Result]) -> None:
    daily = insert(dailies).values(
        variant=VARIANT, day=DAY, seed="seed", solution="", unsealed=True
    )
    changes = rank_counts.Changes()
    async with contextlib.aclosing(await open_database(database_url, timeout_s=None)) as db:
        await db.write(lambda conn: conn.execute(daily).close())
        for start in range(0, len(results), RESULTS_PER_COMMIT):
            await db.write(store, results[start : start + RESULTS_PER_COMMIT], changes)
        await db.write(rank_counts.adjust, changes.listed())


async def time_requests(
    http: httpx.AsyncClient, path: str, queries: list[dict[str, str]], results: list[Result]
) -> list[float]:
    """Time each request, in milliseconds. Raises if an answer's total or any rank is wrong."""
    shown = [r for r in results if not (r.flagged and "flagged" in queries[0])]
    true_ranks = dict(zip((r.player_id for r in shown), ranks(shown), strict=True))
    times_ms = []
    for query in queries:
        began = perf_counter()
        response = await http.get(path, params=query)
        times_ms.append((perf_counter() - began) * 1000)
        page = response.raise_for_status().json()
        wrong = [e for e in page["entries"] if e["rank"] != true_ranks[e["player"]["id"]]]
        if wrong or not page["entries"] or page["total"] != len(shown):
            raise CannotMeasure(f"{response.url} gave a wrong answer.")
    return times_ms[WARM_UP:]


async def measure(database: str, entries: int, requests: int) -> bool:
    """Print a row for each kind of request, and return whether all met the target."""
    random, count = Random(entries), WARM_UP + requests
    results = [draw_result(random) for _ in range(entries)]
    places = sorted((score_of(r.foundation, r.time_ms), r.player_id) for r in results)
    deep = [
        {"cursor": encode_cursor(*p)} for p in random.choices(places[entries // 2 : -1], k=count)
    ]
    clean = [result.player_id for result in results if not result.flagged]
    around = [{"around": player_id} for player_id in random.choices(clean, k=count)]
    kinds = {
        "first page": (DAY_BOARD, [{}] * count),
        "deep page": (DAY_BOARD, deep),
        "around": (DAY_BOARD, around),
        "around, no flagged": (DAY_BOARD, [{**query, "flagged": "false"} for query in around]),
        "around, week": (WEEK_BOARD, around),
        "around, month": (MONTH_BOARD, around),
    }
    tails_ms = {}
    async with unlaunched(database, None) as server:
        await fill(server.database_url, results)
        if database == "postgresql":
            await settle(server.database_url)
        await server.launch()
        async with httpx.AsyncClient(base_url=f"{server.url}/api/v1", trust_env=False) as http:
            for kind, (path, queries) in kinds.items():
                cpu_before_s = server.cpu_s()
                times_ms = await time_requests(http, path, queries, results)
                cpu_ms = (server.cpu_s() - cpu_before_s) * 1000 / count
                tails_ms[kind] = tail_ms = quantiles(times_ms, n=20)[-1]
                figures = f"{median(times_ms):8.1f}{tail_ms:8.1f}{cpu_ms:8.1f}"
                click.echo(f"{database:12}{entries:8,}  {kind:20}{figures}")
    ratio = tails_ms["around, week"] / tails_ms["around"]
    click.echo(f"A week's `around` takes {ratio:.2f} times a day's. The target is {WEEK_TO_DAY}.")
    return max(tails_ms.values()) < TARGET_MS and ratio <= WEEK_TO_DAY


@click.command(context_settings={"show_default": True})
@click.option(
    "--database", "databases", multiple=True, type=click.Choice(DATABASES), default=DATABASES
)
@click.option(
    "--entries", "sizes", multiple=True, type=click.IntRange(100), default=(10_000, 100_000)
)
@click.option("--requests", type=click.IntRange(20), default=200, help="Of each kind.")
def main(databases: tuple[str, ...], sizes: tuple[int, ...], requests: int) -> None:
    """Exit 1 if an answer is wrong, or if a 95th percentile misses the target."""
    click.echo(f"{'database':12}{'entries':>8}  {'request':20}  p50 ms  p95 ms  CPU ms")
    try:
        met = [asyncio.run(measure(name, size, requests)) for name in databases for size in sizes]
    except CannotMeasure as error:
        raise click.ClickException(str(error)) from None
    if not all(met):
        raise click.ClickException(
            f"A 95th percentile is {TARGET_MS} ms or more, or a week is too slow."
        )
    click.echo(f"Every answer was right, and every 95th percentile is under {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
