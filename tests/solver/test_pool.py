import asyncio
from collections import Counter
from random import Random

import pytest

from rushdeck.domain.race import Deal
from rushdeck.rules import VARIANTS, deal, parse_move
from rushdeck.store.deals import RESERVE, add_deal, count_deals, take_deal
from tests.solver.endgames import wins
from tests.support.api import eventually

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

    reserved = await asyncio.gather(*(db.write(take_deal, GAME, reserve=True) for _ in range(4)))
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
    assert sqlite_server.service.worker.pid is None


async def test_the_pool_fills_rests_and_replaces_what_is_dealt(database_url, start_server):
    server = await start_server(database_url, pool_size=3, random=Random(1))
    full = {variant: Counter(easy=1, medium=1, hard=1) for variant in VARIANTS}

    async def is_full():
        await server.pass_time(0)
        return await server.db.read(count_deals) == full

    await eventually(is_full)
    (host,) = await server.guests(1)
    race = await server.race([host], variant="double-gold-rush")
    assert (race["proven"], race["seed"], race["solution"]) == (True, None, None)
    race = await server.post(f"/races/{race['id']}/resign", host)
    assert len(race["seed"]) == 32
    assert wins(deal(VARIANTS[race["variant"]], race["seed"]), map(parse_move, race["solution"]))

    await eventually(is_full)
    server.service.worker.call = pytest.fail
    await server.pass_time(10)
    await server.service.pool._filling


async def test_a_match_gets_a_proven_deal_even_from_an_empty_pool(server):
    first, second = await server.guests(2)
    await server.post("/matchmaking", first, variant=GAME)
    race = await server.post("/matchmaking", second, variant=GAME)
    assert race["proven"]
    assert race["difficulty"]
