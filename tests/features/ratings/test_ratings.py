import asyncio

import pytest

from tests.support.competition import (
    BOARDS,
    DAY_S,
    VARIANT,
    duel,
    establish,
    every_page,
    names,
    paired,
    play,
    rating,
    stock,
)


@pytest.fixture
async def server(server):
    await stock(server)
    return server


async def test_ratings_follow_the_ranks_and_begin_provisional(server):
    ada, bob = await server.guests(2)
    assert await rating(server, ada) is None
    race = await paired(server, bob, ada)
    await play(server, race, ada, cards=1)
    assert await rating(server, ada) is None

    await play(server, race, bob, cards=0)
    assert [seat["rating"] for seat in (await server.get(f"/races/{race['id']}"))["seats"]] == [
        {"before": 1500, "after": 1484, "provisional": True},
        {"before": 1500, "after": 1516, "provisional": True},
    ]
    assert await rating(server, ada) == {"rating": 1516, "provisional": True, "races": 1}
    assert await names(server, f"{BOARDS}/ratings") == []


async def test_a_tie_that_two_processes_finish_at_once_is_rated_once(
    server, database_url, start_server
):
    other = await start_server(database_url, clock=server.clock)
    ada, bob = await server.guests(2)
    resign = f"/races/{(await paired(server, ada, bob))['id']}/resign"
    await asyncio.gather(*(p.post(resign, who) for p in (server, other) for who in (ada, bob)))
    await asyncio.gather(server.run_jobs(), other.run_jobs())
    for who in (ada, bob):
        assert await rating(server, who) == {"rating": 1500, "provisional": True, "races": 1}


async def test_a_pair_is_rated_three_times_a_day_and_told_before_the_fourth(server):
    ada, bob, cyd = await server.guests(3)
    for _ in range(3):
        await duel(server, ada, bob)
    fourth = await paired(server, bob, ada)
    assert not fourth["rated"]
    await play(server, fourth, ada, cards=1)
    await play(server, fourth, bob, cards=0)
    assert (await rating(server, ada))["races"] == 3

    assert (await duel(server, ada, cyd))["rated"]
    await server.pass_time(DAY_S / 2)
    assert (await duel(server, ada, bob))["rated"]


async def test_a_race_with_an_outage_moves_no_rating(server):
    ada, bob = await server.guests(2)
    race = await paired(server, ada, bob)
    server.clock.advance(31)
    await play(server, race, ada, cards=1)
    await play(server, race, bob, cards=0)
    assert (await server.get(f"/races/{race['id']}"))["outage"]
    assert await rating(server, ada) is None


async def test_the_tenth_race_puts_a_rating_on_the_board(server):
    ada, bob = await server.guests(2)
    await establish(server, [ada, bob])
    history = await every_page(server, f"/players/{ada.id}/ratings/{VARIANT}", "points", limit=3)
    points = [point["rating"] for point in history]
    assert points == sorted(set(points), reverse=True)
    assert await rating(server, ada) == {"rating": points[0], "provisional": False, "races": 10}

    first, second = (await server.get(f"{BOARDS}/ratings"))["entries"]
    assert (first["rank"], first["player"]["id"], first["rating"]) == (1, ada.id, points[0])
    assert (first["races"], first["race_id"]) == (10, history[0]["race_id"])
    assert (second["rank"], second["player"]["id"]) == (2, bob.id)
