import asyncio
import time
from collections import Counter
from random import Random

import pytest

from rushdeck.features.deals.model import Deal
from rushdeck.features.deals.store import RESERVE, add_deal, count_deals, take_deal
from rushdeck.rules import VARIANTS, deal, parse_move
from tests.solver.endgames import wins

GAME = "thieves-rush"


async def stock(db, *difficulties):
    for number, difficulty in enumerate(difficulties):
        await db.write(add_deal, GAME, Deal(f"seed-{number}", "d", difficulty))


async def test_takers_at_once_get_a_deal_each_and_leave_the_reserve(db):
    await stock(db, *["easy"] * (RESERVE + 3))
    taken = await asyncio.gather(*(db.write(take_deal, GAME) for _ in range(12)))
    assert Counter(found.seed for found in taken if found) == {
        "seed-2": 1,
        "seed-3": 1,
        "seed-4": 1,
    }

    reserved = await asyncio.gather(*(db.write(take_deal, GAME, keep=0) for _ in range(4)))
    assert sorted(found.seed for found in reserved if found) == ["seed-0", "seed-1"]


async def test_a_race_gets_the_difficulty_it_asks_for_or_the_nearest_and_says_which(server):
    await stock(server.db, "hard", "hard", "easy", "medium", "hard")
    (host,) = await server.guests(1)
    races = [await server.lobby([host], difficulty="hard") for _ in range(4)]
    assert [(race["proven"], race["difficulty"]) for race in races] == [
        (True, "hard"), (True, "medium"), (True, "easy"), (False, None),
    ]  # fmt: skip


async def test_with_no_pool_a_race_is_unproven_and_nothing_is_solved(sqlite_server):
    race = await sqlite_server.lobby(await sqlite_server.guests(1))
    assert not race["proven"]
    assert sqlite_server.services.cpu_worker.pid is None


async def test_the_pool_fills_rests_and_replaces_what_is_dealt(database_url, start_server):
    server = await start_server(database_url, pool_size=3, random=Random(1))
    full = {variant: Counter(easy=1, medium=1, hard=1) for variant in VARIANTS}

    async def after_filling():
        await server.pass_time(0)
        await server.finish_tasks()
        return await server.db.read(count_deals)

    for _ in ("the first deals", "those that replace today's dailies"):
        await after_filling()
    assert await after_filling() == full
    (host,) = await server.guests(1)
    race = await server.race([host], variant="double-gold-rush")
    assert (race["proven"], race["seed"], race["solution"]) == (True, None, None)
    race = await server.post(f"/races/{race['id']}/resign", host)
    assert len(race["seed"]) == 32
    assert wins(deal(VARIANTS[race["variant"]], race["seed"]), map(parse_move, race["solution"]))

    assert await after_filling() == full
    server.services.cpu_worker.call = pytest.fail
    assert await after_filling() == full


async def daily_and_match(server, variant):
    first, second = await server.guests(2)
    await server.post("/matchmaking", first, variant=variant)
    match = await server.post("/matchmaking", second, variant=variant)
    return await server.post(f"/daily/{variant}/today/attempt", first), match


async def test_other_races_cannot_take_the_deals_kept_for_a_daily_and_a_match(sqlite_server):
    await stock(sqlite_server.db, "easy", "easy", "easy")
    (host,) = await sqlite_server.guests(1)
    assert [(await sqlite_server.lobby([host]))["proven"] for _ in range(2)] == [True, False]
    assert [race["proven"] for race in await daily_and_match(sqlite_server, GAME)] == [True, True]
    assert sqlite_server.services.cpu_worker.pid is None


async def test_a_daily_and_a_match_get_proven_deals_even_from_an_empty_pool(server):
    daily, match = await daily_and_match(server, "double-gold-rush")
    assert (daily["proven"], match["proven"]) == (True, True)
    assert match["difficulty"]
    assert daily["commitment"] != match["commitment"]


async def test_a_match_is_refused_rather_than_unproven_when_the_worker_is_overrun(sqlite_server):
    worker = sqlite_server.services.cpu_worker
    worker.queue.max_waiting = 0
    sqlite_server.services.scheduler.spawn(worker.call(time.sleep, 3600))
    (player,) = await sqlite_server.guests(1)
    refusal = await sqlite_server.refused("POST", "/matchmaking", player, json={"variant": GAME})
    assert refusal == (503, "unavailable")
