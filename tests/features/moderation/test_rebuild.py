import asyncio

import pytest
from sqlalchemy import delete, select, update

from rushdeck.app.wiring import create_admin
from rushdeck.features.leaderboards.tables import band_counts, leaderboard_rows, results
from rushdeck.features.races.tables import events, seats
from rushdeck.features.ratings import model as ratings
from rushdeck.features.ratings.tables import rating_steps
from tests.support.competition import (
    BOARDS,
    DAILY,
    DAY_S,
    attempt,
    duel,
    establish,
    names,
    paired,
    play,
    rating,
    stock,
)

PATHS = [
    f"{DAILY}/2026-03-10/leaderboard",
    f"{BOARDS}/week/2026-W11",
    f"{BOARDS}/month/2026-03",
    f"{BOARDS}/fastest",
    f"{BOARDS}/ratings",
]


@pytest.fixture
async def server(server):
    await stock(server)
    return server


@pytest.fixture
def admin(server):
    return create_admin(server.db, server.clock)


async def rebuild(admin):
    """How many things each step mended."""
    work = admin.rebuild
    return [
        (await step()).repaired
        for step in (work.standings, work.ratings, work.leaderboard_rows, work.totals)
    ]


async def everything_derived(server):
    def stored(conn):
        tables = (seats, results, rating_steps, leaderboard_rows)
        return [conn.execute(select(t).order_by(*t.primary_key)).all() for t in tables]

    choices = ({}, {"flagged": False}, {"bots": True})
    boards = [await server.get(path, **choice) for path in PATHS for choice in choices]
    return await server.db.read(stored), boards


def wipe(conn):
    for table in (results, rating_steps, leaderboard_rows):
        conn.execute(delete(table))
    conn.execute(update(band_counts).values(with_flagged=7))
    wrong = {"n": 0, "foundation": 9, "time_ms": 1, "rank": 5, "flagged": False, "status": "lost"}
    conn.execute(update(seats).where(seats.c.rank > 0).values(**wrong))
    conn.execute(update(seats).where(seats.c.rating_after > 0).values(rating_after=1))


async def test_a_rebuild_gives_exactly_what_live_play_did(server, admin, monkeypatch):
    monkeypatch.setattr(ratings, "PROVISIONAL_RACES", 3)
    ada, bob, cheat, banned, gone = await server.guests(5)
    robot = await server.sign_up(bot=True)
    for cards, who in enumerate((ada, bob, cheat, banned, gone, robot)):
        await attempt(server, who, cards)
    await server.pass_time(DAY_S)
    await attempt(server, cheat, cards=104, seconds=2)
    await admin.set_struck((await attempt(server, bob, cards=5))["id"], None, True)
    await duel(server, gone, ada)
    await establish(server, [ada, bob])
    await admin.set_banned(await admin.find(banned.id), True)
    await server.request("DELETE", "/me", gone)
    live = await everything_derived(server)
    assert await names(server, f"{BOARDS}/ratings") == [ada.name, bob.name]
    assert await rebuild(admin) == [0, 0, 0, 0]

    await server.db.write(wipe)
    assert await everything_derived(server) != live
    await rebuild(admin)
    assert await everything_derived(server) == live


async def test_races_are_rated_again_in_the_order_in_which_they_were_rated(server, admin):
    ada, bob, cyd = await server.guests(3)
    earlier = await paired(server, ada, bob)
    await play(server, earlier, ada, cards=1)
    later = await paired(server, ada, cyd)
    await play(server, later, ada, cards=0)
    await play(server, later, cyd, cards=1)
    await play(server, earlier, bob, cards=0)
    both = [await server.get(f"/races/{race['id']}") for race in (earlier, later)]
    assert both[0]["finished_at"] == both[1]["finished_at"]
    assert both[0]["seats"][0]["rating"]["before"] == both[1]["seats"][0]["rating"]["after"]

    live = await rows_of(server, rating_steps)
    await server.db.write(wipe)
    await rebuild(admin)
    assert await rows_of(server, rating_steps) == live


async def rows_of(server, table):
    return await server.db.read(
        lambda c: c.execute(select(table).order_by(*table.primary_key)).all()
    )


async def test_races_that_finish_during_a_rebuild_come_out_right(
    server, database_url, start_server
):
    other = await start_server(database_url, clock=server.clock)
    admin = create_admin(other.db, other.clock)
    players = await server.guests(4)
    for index in range(4):
        await duel(server, players[index], players[index - 1])
    running = [(await paired(server, *pair), pair) for pair in (players[:2], players[2:])]
    await server.db.write(lambda conn: conn.execute(update(rating_steps).values(mu=40)).close())

    await asyncio.gather(
        admin.rebuild.ratings(),
        *(
            play(server, race, who, cards)
            for race, pair in running
            for cards, who in enumerate(pair)
        ),
    )
    assert await rebuild(admin) == [0, 0, 0, 0]
    assert [(await rating(server, who))["races"] for who in players] == [3] * 4


async def test_a_damaged_log_is_reported_and_its_race_left_alone(server, admin):
    ada = await server.sign_up()
    race = await attempt(server, ada, cards=1)
    await server.db.write(lambda conn: conn.execute(update(events).values(move="r")).close())
    assert await rebuild(admin) == [0, 0, 0, 0]
    assert "cannot be played" in admin.rebuild.broken[race["id"]]
    assert await names(server, PATHS[0]) == [ada.name]


async def test_striking_a_rated_race_rates_everybody_as_if_it_had_not_been(server, admin):
    cheat, ada, bob, cyd, twin_a, twin_b, twin_c = await server.guests(7)
    unfair = await duel(server, cheat, ada)
    for winner, loser in ((ada, bob), (twin_a, twin_b), (bob, cyd), (twin_b, twin_c)):
        await duel(server, winner, loser)
    live = await rows_of(server, rating_steps)

    _, changed = await admin.set_struck(unfair["id"], 0, True)
    assert changed == 3
    assert await rating(server, cheat) is None
    for who, twin in ((ada, twin_a), (bob, twin_b), (cyd, twin_c)):
        assert await rating(server, who) == await rating(server, twin)
    struck = await server.get(f"/races/{unfair['id']}")
    assert [(s["struck"], s["rating"]) for s in struck["seats"]] == [(True, None), (False, None)]
    assert await rebuild(admin) == [0, 0, 0, 0]

    await admin.set_struck(unfair["id"], 0, False)
    assert await rows_of(server, rating_steps) == live
