"""Every process sweeps for rounds, and each round opens, closes and is scored once.

Triggers record every write, so a step that is taken twice shows even if it changes nothing.
"""

import asyncio
from collections import Counter
from contextlib import aclosing
from datetime import UTC, datetime, timedelta

import pytest

from benchmarks.entrants import enter_new_players
from rushdeck.infra.db.connect import open_database
from tests.support.api import eventually
from tests.support.cluster import VARIANT, query, stock, wind_forward

HOUR_MS = 3_600_000
LIVE, WINDOW = {"time_limit_s": 600}, {"window_s": 1800, "time_limit_s": 600}
AUDIT = [
    "CREATE TABLE audit (id serial, what text, was jsonb)",
    """CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO audit (what, was) VALUES (TG_TABLE_NAME, to_jsonb(NEW)); RETURN NULL;
    END $$""",
    *(
        f"CREATE TRIGGER audit AFTER {event} FOR EACH ROW EXECUTE FUNCTION audit()"
        for event in (
            "INSERT OR UPDATE OF phase ON rounds",
            "UPDATE OF points ON round_games",
            "UPDATE OF points ON entrants",
        )
    ),
]


@pytest.fixture
async def url(postgresql_url):
    await stock(postgresql_url, copies=3)
    for statement in AUDIT:
        await query(postgresql_url, statement)
    return postgresql_url


async def make(url, servers, rounds, entrants, **settings):
    """Its path, its organiser and its entrants."""
    organiser = await servers[0].sign_up()
    made = await servers[0].post(
        "/tournaments", organiser, name="Cup", variant=VARIANT, rounds=rounds, **settings
    )
    async with aclosing(await open_database(url)) as db:
        guests = await db.write(enter_new_players, made["id"], entrants)
    return f"/tournaments/{made['id']}", organiser, guests


async def wind_rounds_forward(url, ms):
    await query(
        url,
        """WITH played AS (
            UPDATE races SET starts_at = starts_at - $1, ends_at = ends_at - $1,
            finished_at = finished_at - $1, due_at = due_at - $1
        ), planned AS (
            UPDATE rounds SET planned_at = planned_at - $1, opens_at = opens_at - $1,
            starts_at = starts_at - $1, closes_at = closes_at - $1, ended_at = ended_at - $1
        ) UPDATE tournaments SET due_at = due_at - $1, deal_due_at = deal_due_at - $1""",
        ms,
    )


async def draw(server, url, race, guest):
    if (await server.get(f"/races/{race['id']}"))["status"] == "waiting":
        await wind_forward(url, race, 1000 * race["countdown_s"])
    await server.post(f"/races/{race['id']}/moves", guest, n=1, move="d")


async def phases(url):
    """By round, each that was written after `scheduled`."""
    written = """SELECT (was->>'number')::int, array_agg(was->>'phase' ORDER BY id) FROM audit
        WHERE what = 'rounds' AND was->>'phase' != 'scheduled' GROUP BY 1"""
    return dict(await query(url, written))


async def scores(url):
    """How often each player's points of a round, and their total after it, were written."""
    written = """SELECT was->>'player_id', what, coalesce(was->>'round', was->>'scored_through')
        FROM audit WHERE what != 'rounds'"""
    return Counter(await query(url, written))


async def points(servers, path):
    """The standings' leading points, on which every server agrees."""
    first, *others = [await server.get(f"{path}/standings", limit=4) for server in servers]
    assert all(other == first for other in others)
    return [entry["points"] for entry in first["entries"]]


async def test_rounds_that_every_server_is_told_to_start_and_end_do_so_once(url, start_cluster):
    servers = await start_cluster(url, count=3)
    path, organiser, guests = await make(url, servers, [LIVE, WINDOW], entrants=101)
    for round in (1, 2):
        await asyncio.gather(
            *(s.post(f"{path}/start", organiser, round=round) for s in servers * 2)
        )
        for guest in guests[: 4 - round]:
            taps = (s.post(f"{path}/rounds/{round}/attempt", guest) for s in servers)
            race, *others = await asyncio.gather(*taps)
            assert {other["id"] for other in others} == {race["id"]}
            await draw(servers[round], url, race, guest)
        await asyncio.gather(
            *(s.post(f"{path}/end-round", organiser, round=round) for s in servers * 2)
        )

    assert await phases(url) == {
        1: ["seating", "open", "ending", "scoring", "finished"],
        2: ["open", "ending", "scoring", "finished"],
    }
    seated = """SELECT round, count(DISTINCT races.id), count(DISTINCT player_id), count(*)
        FROM races JOIN seats ON race_id = races.id GROUP BY round ORDER BY round"""
    assert await query(url, seated) == [(1, 5, 101, 101), (2, 2, 2, 2)]
    assert set((await scores(url)).values()) == {1}
    assert await points(servers, path) == [666 + 750, 666 + 750, 666, 0]


async def test_servers_that_return_together_catch_up_once_on_the_rounds_they_missed(
    url, start_cluster
):
    servers = await start_cluster(url)
    now = datetime.now(UTC)
    rounds = [
        {**round, "opens_at": (now + timedelta(hours=hours, minutes=1)).isoformat()}
        for hours, round in enumerate([WINDOW, LIVE, WINDOW, LIVE])
    ]
    repeat = {"every": "day", "time_zone": "UTC"}
    path, organiser, guests = await make(url, servers, rounds, entrants=3, repeat=repeat)

    async def have_become(*statuses):
        async def check():
            shown = (await servers[-1].get(path))["rounds"]
            return (*(round["status"] for round in shown),) == statuses

        await eventually(check)

    await wind_rounds_forward(url, 60_000)
    await have_become("running", "scheduled", "scheduled", "scheduled")
    for server, guest in zip(servers, guests, strict=False):
        await draw(server, url, await server.post(f"{path}/rounds/1/attempt", guest), guest)
    await asyncio.gather(*(server.kill() for server in servers))
    await wind_rounds_forward(url, 3 * HOUR_MS + 60_000)

    servers = await start_cluster(url, count=3)
    await have_become("finished", "finished", "finished", "running")
    await eventually(lambda: query(url, "SELECT 1 FROM rounds WHERE phase = 'open'"))
    table = await servers[0].post(f"{path}/rounds/4/attempt", guests[2])
    assert len(table["seats"]) == 3
    await draw(servers[1], url, table, guests[2])
    await wind_rounds_forward(url, HOUR_MS)
    await have_become(*["finished"] * 4)

    missed = ["closed", "scoring", "finished"]
    assert await phases(url) == {
        1: ["open", *missed],
        2: missed,
        3: missed,
        4: ["seating", "open", *missed],
    }
    assert set((await scores(url)).values()) == {1}
    assert await points(servers, path) == [1000, 750, 750]
    editions = await servers[2].get("/tournaments", organiser, mine=True)
    assert [edition["status"] for edition in editions["tournaments"]] == ["scheduled"]
