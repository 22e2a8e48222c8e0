"""What every process sets out to do happens once."""

import asyncio
import itertools
from collections import Counter

import psutil

from rushdeck.bots.pace import MIN_THINK_S
from tests.support.cluster import VARIANT, query, stock, wind_forward
from tests.support.operating import at_length, invoke, scrape


async def test_servers_that_start_together_migrate_once(postgresql, start_cluster):
    url = await postgresql.create_database()
    servers = await start_cluster(url, count=3)
    assert await query(url, "SELECT count(*) FROM alembic_version") == [(1,)]
    await servers[2].race([await server.sign_up() for server in servers])


async def test_servers_fill_one_pool_between_them(postgresql_url, start_cluster):
    size, unstocked = 2, "double-gold-rush"
    await stock(postgresql_url, copies=size + 1)  # Today's challenge takes one.
    servers = await start_cluster(postgresql_url, "--pool-size", str(size))

    async def held_once_the_solvers_rest():
        solvers = [c for s in servers for c in psutil.Process(s.process.pid).children()]
        if all(solver.status() == psutil.STATUS_SLEEPING for solver in solvers):
            held = (await scrape(servers[0]))[f"rushdeck_pool_deals:{unstocked}"]
            return held >= size and held

    # Two that finish a deal at the same instant may both add it.
    assert await at_length(held_once_the_solvers_rest) < size + len(servers)


async def test_no_deal_is_dealt_twice(servers, postgresql_url):
    await stock(postgresql_url)
    [(stocked,)] = await query(postgresql_url, "SELECT count(*) FROM deal_pool")
    guests = await servers[0].guests(stocked + 2)
    making = [servers[i % 2].lobby([guest]) for i, guest in enumerate(guests)]
    races = await asyncio.gather(*making)
    assert len({race["commitment"] for race in races}) == len(races)
    assert any(race["proven"] for race in races)


async def test_a_day_has_one_deal_and_a_player_one_attempt(servers, postgresql_url):
    await stock(postgresql_url)
    guests = await servers[0].guests(4)
    path = f"/daily/{VARIANT}/today/attempt"
    for guest_answers in await asyncio.gather(
        *(asyncio.gather(*(s.request("POST", path, g) for s in servers * 2)) for g in guests)
    ):
        races = Counter(answer.json()["id"] for answer in guest_answers)
        assert sum(answer.status_code == 201 for answer in guest_answers) == len(races)
    # By day, in case midnight has just passed.
    days = await query(
        postgresql_url,
        """SELECT count(DISTINCT seed), count(*) - count(DISTINCT creator_id)
        FROM races GROUP BY day""",
    )
    assert set(days) == {(1, 0)}


async def test_players_who_ask_every_server_at_once_get_one_seat_each(servers, postgresql_url):
    await stock(postgresql_url, copies=3)
    guests = await servers[0].guests(12)
    answers = await asyncio.gather(
        *(
            asyncio.gather(*(s.post("/matchmaking", guest, variant=VARIANT) for s in servers))
            for guest in guests
        )
    )
    assert all(first["id"] == second["id"] for first, second in answers)
    seated = await query(postgresql_url, "SELECT race_id, player_id FROM seats")
    assert sorted(player for _, player in seated) == sorted(guest.id for guest in guests)
    assert list(Counter(race for race, _ in seated).values()) == [2] * 6


async def test_a_bot_makes_each_move_once_and_outlives_a_server(servers, postgresql_url):
    ada = await servers[0].sign_up()
    race = await servers[0].lobby([ada], seats=2, seed="bots", variant="double-gold-rush")
    await servers[1].post(f"/races/{race['id']}/bots", ada, strength="easy")
    await servers[0].post(f"/races/{race['id']}/ready", ada)
    watchers = [await server.socket(race) for server in servers]
    for watcher in watchers:
        await watcher.events(2)
    await servers[0].kill()
    await wind_forward(postgresql_url, race, 1_700_000)
    await servers[1].post(f"/races/{race['id']}/resign", ada)
    await watchers[1].race_becomes("finished")

    stored = (await servers[1].get(f"/races/{race['id']}/replay"))["seats"][1]["events"]
    assert len(stored) > 10
    assert all(b["at_ms"] - a["at_ms"] >= MIN_THINK_S * 999 for a, b in itertools.pairwise(stored))
    known = watchers[1].state["race"]["seats"][1]["n"]
    heard = [event["n"] for event in await watchers[1].events(0) if event["seat"] == 1]
    assert heard == [event["n"] for event in stored[known:]]


async def test_a_revoked_token_or_a_ban_holds_on_every_process(servers, postgresql_url):
    ada, bob = await servers[0].guests(2)
    race = await servers[0].race([ada, bob])
    adas, bobs = await servers[1].socket(race, ada), await servers[0].socket(race, bob)

    await servers[0].request("PUT", "/me/password", ada, json={"password": "long enough"})
    (token,) = (await servers[0].get("/me/tokens", ada))["tokens"]
    assert (await servers[0].request("DELETE", f"/me/tokens/{token['id']}", ada)).is_success
    assert await servers[1].refused("GET", "/me", ada) == (401, "unauthorized")
    assert await adas.close_code() == 4401

    watcher = await servers[1].socket(race)
    assert (await invoke("admin", "ban", bob.id, "--database-url", postgresql_url)).exit_code == 0
    assert await bobs.close_code() == 4401
    assert [(e["seat"], e["status"]) for e in await watcher.events(1)] == [(1, "resigned")]
