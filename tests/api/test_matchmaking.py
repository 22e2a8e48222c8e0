import asyncio
from collections import Counter

import pytest
from sqlalchemy import func, insert, select

from rushdeck.domain.ratings import Skill
from rushdeck.store.tables.boards import rating_steps
from rushdeck.store.tables.deals import deal_pool
from tests.support.competition import VARIANT, duel, paired, seek, stock


@pytest.fixture
async def server(server):
    await stock(server)
    return server


async def rated_guest(server, rating):
    guest = await server.sign_up()
    skill = Skill(25 + (rating - 1500) / 25, 3, races=20)
    step = {"player_id": guest.id, "variant": VARIANT, "turn": 0, "race_id": "", "at": 0}
    await server.db.write(lambda c: c.execute(insert(rating_steps), step | skill._asdict()).close())
    return guest


def seated(race):
    return [seat["player"]["id"] for seat in race["seats"]]


async def deals_in_pool(server):
    return await server.db.read(lambda c: c.scalar(select(func.count()).select_from(deal_pool)))


async def test_two_who_ask_get_one_rated_race_on_a_proven_deal(server):
    ada, bob = await server.guests(2)
    lobby, race = await seek(server, ada), await seek(server, bob)
    assert (race["id"], race["commitment"]) == (lobby["id"], lobby["commitment"])
    assert seated(race) == [ada.id, bob.id]
    assert (race["kind"], race["rated"], race["proven"]) == ("match", True, True)
    assert lobby["starts_at"] is None
    assert race["starts_at"] == "2026-03-10T12:00:03Z"


async def test_a_double_tap_is_one_seat_and_never_against_oneself(
    server, database_url, start_server
):
    other = await start_server(database_url, clock=server.clock)
    ada = await server.sign_up()
    taps = await asyncio.gather(
        *(seek(process, ada, seats=seats) for process in (server, other) for seats in (2, 2, 3))
    )
    assert len({race["id"] for race in taps}) == 1
    assert [seated(race) for race in taps] == [[ada.id]] * 6


@pytest.mark.parametrize("seats", [2, 4])
async def test_players_who_arrive_together_on_two_processes_fill_races(
    server, database_url, start_server, seats
):
    other = await start_server(database_url, clock=server.clock)
    players = await server.guests(12)
    found = await asyncio.gather(
        *(seek((server, other)[i % 2], who, seats=seats) for i, who in enumerate(players))
    )
    assert set(Counter(race["id"] for race in found).values()) == {seats}
    assert {race["rated"] for race in found} == {seats == 2}
    assert len({race["commitment"] for race in found}) == 12 // seats


async def test_a_crowd_at_an_empty_pool_is_dealt_proven_deals(sqlite_server):
    players = await sqlite_server.guests(6)
    found = await asyncio.gather(*(seek(sqlite_server, who) for who in players))
    assert list(Counter(race["commitment"] for race in found).values()) == [2, 2, 2]
    assert all(race["proven"] for race in found)


async def test_the_nearest_rating_is_chosen(server):
    low, high, newcomer = [await rated_guest(server, rating) for rating in (1350, 1600, 1500)]
    assert (await seek(server, low))["id"] != (await seek(server, high))["id"]
    assert seated(await seek(server, newcomer)) == [high.id, newcomer.id]


async def test_distant_ratings_are_merged_once_they_have_waited(server):
    strong, weak = await rated_guest(server, 1950), await rated_guest(server, 1500)
    kept = await seek(server, strong)
    await server.pass_time(1)
    left = await seek(server, weak)
    socket = await server.socket(left, weak)
    await server.pass_time(8)
    assert seated(await seek(server, weak)) == [weak.id]

    await server.pass_time(1)
    assert (await socket.race_becomes("cancelled"))["moved_to"] == kept["id"]
    merged = await seek(server, weak)
    assert (merged["id"], seated(merged)) == (kept["id"], [strong.id, weak.id])
    assert merged["rated"]
    assert merged["starts_at"]


async def test_bots_sizes_and_variants_queue_apart(server):
    ada, bob = await server.guests(2)
    robot, android = await server.sign_up(bot=True), await server.sign_up(bot=True)
    await seek(server, ada)
    assert seated(await seek(server, bob, seats=3)) == [bob.id]
    assert seated(await seek(server, robot)) == [robot.id]
    assert seated(await seek(server, android, variant="Double Gold Rush")) == [robot.id, android.id]


async def test_joining_and_leaving_over_and_over_takes_one_deal(server):
    ada, bob = await server.guests(2)
    before = await deals_in_pool(server)
    for turn in range(6):
        lobby = await seek(server, ada, seats=2 + turn)
        if turn % 2:
            await server.post(f"/races/{lobby['id']}/leave", ada)
        else:
            await server.pass_time(2)  # Notes the request as a sign of life.
            await server.pass_time(30)
        assert (await server.get(f"/races/{lobby['id']}"))["status"] == "cancelled"
    assert await deals_in_pool(server) == before - 1

    first, second = await duel(server, ada, bob), await duel(server, ada, bob)
    assert first["commitment"] == lobby["commitment"] != second["commitment"]
    assert (await server.get(f"/races/{lobby['id']}"))["seed"] is None


async def test_the_race_is_the_same_until_the_seat_ends(server):
    ada, bob = await server.guests(2)
    race = await paired(server, ada, bob)
    assert (await seek(server, ada, variant="thieves-rush"))["id"] == race["id"]
    await server.post(f"/races/{race['id']}/resign", ada)
    assert (await seek(server, ada))["id"] != race["id"]
    assert (await seek(server, bob))["id"] == race["id"]


async def test_a_lobby_started_short_takes_nobody_more(server):
    ada, bob, cyd = await server.guests(3)
    await seek(server, ada, seats=3)
    lobby = await seek(server, bob, seats=3)
    await server.post(f"/races/{lobby['id']}/start", ada)
    next_lobby = await seek(server, cyd, seats=3)
    assert seated(next_lobby) == [cyd.id]
    assert next_lobby["commitment"] != lobby["commitment"]


async def test_a_rematch_has_a_new_deal_and_is_not_rated(server):
    ada, bob = await server.guests(2)
    played = await duel(server, ada, bob)
    again = await server.post(f"/races/{played['id']}/rematch", bob)
    assert (seated(again), again["rated"]) == ([ada.id, bob.id], False)
    assert again["commitment"] != played["commitment"]
