import asyncio
import json
from collections import Counter

import pytest
from sqlalchemy import func, select

from rushdeck.features.deals.tables import deal_pool
from rushdeck.features.matchmaking.service import POLL_S
from tests.support.competition import VARIANT, duel, paired, rated_guest, seek, stock


@pytest.fixture
async def server(server):
    await stock(server)
    return server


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


async def test_a_merger_does_not_wait_for_the_idle_servers_next_look(sqlite_server):
    server = sqlite_server
    await stock(server)
    strong, weak = await rated_guest(server, 1950), await rated_guest(server, 1500)
    socket = await server.socket(await seek(server, strong), strong)
    await seek(server, weak)
    server.clock.advance(10)
    async with asyncio.timeout(POLL_S / 2):
        race = {"starts_at": None, "moved_to": None}
        while not (race["starts_at"] or race["moved_to"]):  # The first says who is connected.
            race = (await socket.next("race"))["race"]
    assert len((await server.get(f"/races/{race['moved_to'] or race['id']}"))["seats"]) == 2


async def test_a_merger_and_a_newcomer_on_two_processes_seat_everybody_once(
    server, database_url, start_server
):
    other = await start_server(database_url, clock=server.clock)
    players = [await rated_guest(server, rating) for rating in (1200, 1450, 1700, 1950)]
    for waiting in players[:3]:
        await seek(server, waiting)
    server.clock.advance(25)
    await asyncio.gather(server.run_jobs(), other.run_jobs(), seek(other, players[3]))
    await server.run_jobs()
    found = {race["id"]: race for race in [await seek(server, who) for who in players]}
    assert [len(seated(race)) for race in found.values()] == [2, 2]
    assert {id_ for race in found.values() for id_ in seated(race)} == {p.id for p in players}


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


async def test_a_cancelled_lobby_tells_nothing_of_the_deal_that_it_passes_on(server):
    scout, ada, bob = await server.guests(3)
    lobby = await seek(server, scout)
    path = f"/races/{lobby['id']}"
    await server.pass_time(2)
    await server.pass_time(30)
    running = await paired(server, ada, bob)
    assert running["commitment"] == lobby["commitment"]

    for sealed in ("replay", "replay/0/0", "analysis"):
        assert await server.refused("GET", f"{path}/{sealed}", scout) == (403, "sealed")
    ghost = {"variant": VARIANT, "ghost": {"race_id": lobby["id"], "seat": 0}}
    assert await server.refused("POST", "/races", scout, json=ghost) == (403, "sealed")
    assert await server.refused("POST", f"{path}/rematch", scout) == (409, "not_finished")
    assert await server.refused("POST", f"{path}/start", scout) == (409, "race_cancelled")

    socket = await server.socket(lobby, scout)
    rejection = await socket.move(1, "d")
    assert socket.state["board"] is rejection["board"] is None
    assert (await server.get(f"{path}/board", scout))["board"] is None
    own = f"/players/{scout.id}"
    shown = [
        socket.state["race"],
        await server.get(path, scout),
        *(await server.get(f"{own}/races", scout))["races"],
    ]
    _, exported = (await server.request("GET", "/me/export", scout)).text.splitlines()
    shown.append(json.loads(exported)["race"])
    assert [(r["status"], r["seed"], r["solution"]) for r in shown] == [
        ("cancelled", None, None)
    ] * 4
    assert json.loads(exported)["replay"] is None
    assert (await server.request("GET", f"{own}/export", scout)).text == ""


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
