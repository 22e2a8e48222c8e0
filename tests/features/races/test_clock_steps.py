"""The system's or the database's clock is set, forward or back, while people play."""

import asyncio
import contextlib

import asyncpg
import pytest

from rushdeck.features.races.model.clock_steps import at_start, while_running
from rushdeck.infra.common.times import ClockReading, to_datetime
from rushdeck.infra.db.database import Unavailable
from rushdeck.infra.runtime.clock import Clock
from tests.support.competition import (
    BOARDS,
    COUNTDOWN_S,
    DAILY,
    DAY_S,
    paired,
    play,
    standing,
    stock,
)
from tests.support.server import ManualClock, running_server

ATTEMPT = f"{DAILY}/today/attempt"
STEPS_S = [-600, 3600]


async def running_attempt(server, who):
    race = await server.post(ATTEMPT, who)
    await server.pass_time(COUNTDOWN_S)
    return race


async def race_now(server, race):
    return await server.get(f"/races/{race['id']}")


@pytest.mark.parametrize("step_s", STEPS_S)
@pytest.mark.parametrize("is_noticed", [False, True])
async def test_a_daily_won_across_a_step_keeps_its_true_time(server, step_s, is_noticed):
    await stock(server)
    ada = await server.sign_up()
    race = await running_attempt(server, ada)
    await server.pass_time(400)
    server.clock.step(step_s)
    if is_noticed:
        await server.run_jobs()
    await play(server, race, ada, cards=104)

    for path in (f"{DAILY}/today/leaderboard", f"{BOARDS}/fastest"):
        (entry,) = (await server.get(path))["entries"]
        assert (entry["foundation"], entry["time_ms"]) == (104, 400_000)


@pytest.mark.parametrize("step_s", STEPS_S)
async def test_a_step_moves_the_deadline_and_leaves_the_time_limit(server, step_s):
    (ada,) = await server.guests(1)
    race = await server.race([ada], time_limit_s=60)
    socket = await server.socket(race, ada)
    server.clock.step(step_s)
    await server.run_jobs()
    told = (await socket.next("race"))["race"]
    assert (
        told["ends_at"].replace("Z", "+00:00")
        == to_datetime(server.clock.now() + 60_000).isoformat()
    )

    await server.pass_time(59)
    assert (await socket.move(1, "d"))["at_ms"] == 59_000
    await server.pass_time(1)
    assert (await race_now(server, race))["seats"][0]["status"] == "timed_out"


@pytest.mark.parametrize("step_s", [-600, 20])
async def test_a_step_makes_no_matched_player_absent(sqlite_server, step_s):
    server = sqlite_server
    await stock(server)
    race = await paired(server, *await server.guests(2))
    await server.pass_time(105)
    server.clock.step(step_s)
    await server.run_jobs()
    after = await race_now(server, race)
    assert (after["rated"], {seat["status"] for seat in after["seats"]}) == (True, {"playing"})


@pytest.mark.parametrize("step_s", STEPS_S)
async def test_a_process_that_has_yet_to_hear_of_a_step_gives_true_times_too(
    database_url, start_server, step_s
):
    aware, unaware = [await start_server(database_url) for _ in range(2)]
    for job in unaware.services.scheduler.jobs:
        job.stop()
    (ada,) = await aware.guests(1)
    aware.clock.step(step_s)
    await aware.run_jobs()
    for maker, judge in ((aware, unaware), (unaware, aware)):
        race = await maker.race([ada], time_limit_s=60)
        for server in (aware, unaware):
            server.clock.advance(7)
        assert (await judge.post(f"/races/{race['id']}/moves", ada, n=1, move="d"))["at_ms"] == 7000


async def test_a_step_back_while_the_server_is_down_counts_as_an_outage(database_url, start_server):
    clock = ManualClock()
    async with running_server(database_url, clock=clock) as server:
        (ada,) = await server.guests(1)
        race = await server.race([ada])
        await server.pass_time(100)
    server = await start_server(database_url, clock=ManualClock(to_datetime(clock.now() - 600_000)))
    ack = await server.post(f"/races/{race['id']}/moves", ada, n=1, move="d")
    assert (ack["at_ms"], (await race_now(server, race))["outage"]) == (130_001, True)


@pytest.mark.parametrize("restarts", [False, True])
async def test_after_a_boot_a_day_ahead_outages_count_and_the_published_deal_does_not(
    database_url, start_server, restarts
):
    clock = ManualClock()
    async with running_server(database_url) as server:
        await stock(server)
        ada, today = await server.sign_up(), (await server.get(f"{DAILY}/today"))["day"]
    clock.step(DAY_S)
    async with contextlib.AsyncExitStack() as stack:
        wrong = ManualClock(to_datetime(clock.reference_ms(0)))
        server = await stack.enter_async_context(running_server(database_url, clock=wrong))
        assert (await server.get(f"{DAILY}/{today}"))["seed"] is not None
        if restarts:
            await stack.aclose()
            server = await start_server(database_url)
        else:
            wrong.step(-DAY_S)
            await server.run_jobs()

        race = await running_attempt(server, ada)
        assert (race["day"], race["kind"], race["custom_seed"]) == (today, "custom", True)
        await server.pass_time(400)
        await play(server, race, ada, cards=104)
        for path in (f"{DAILY}/today/leaderboard", f"{BOARDS}/fastest"):
            assert (await server.get(path))["entries"] == []
        assert (await standing(server, ada))["streak"]["current"] == 1
        assert (await server.request("GET", f"{DAILY}/today/export")).text == ""

        race = await server.race([ada])
        server.clock.advance(31)
        await server.run_jobs()
        assert (await race_now(server, race))["outage"]


async def test_a_step_in_postgresqls_own_clock_is_followed_and_shortens_no_game(
    postgresql_url, start_server
):
    async def set_database_clock(offset):
        await conn.execute(
            "CREATE OR REPLACE FUNCTION public.clock_timestamp() RETURNS timestamptz"
            f" AS $$ SELECT pg_catalog.clock_timestamp() + interval '{offset}' $$ LANGUAGE sql"
        )

    conn = await asyncpg.connect(postgresql_url, ssl=False)
    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(conn.close)
        name = postgresql_url.rpartition("/")[2]
        await conn.execute(f"ALTER DATABASE {name} SET search_path = public, pg_catalog")
        await set_database_clock("0 minutes")
        server = await start_server(postgresql_url, clock=Clock())
        (ada,) = await server.guests(1)
        race = await server.race([ada])
        started_s = asyncio.get_running_loop().time()
        await set_database_clock("-10 minutes")
        await server.run_jobs()

    assert 590_000 < server.clock.reference_ms(0) - server.clock.now() < 610_000
    least_ms = (asyncio.get_running_loop().time() - started_s) * 1000
    ack = await server.post(f"/races/{race['id']}/moves", ada, n=1, move="d")
    assert least_ms - 10 <= ack["at_ms"] < 300_000


def test_drift_is_corrected_slowly_and_is_no_step():
    own = last = ClockReading(10_000, 7)
    assert [while_running(own, last, at) for at in (9100, 10_000, 10_900)] == [
        (9999, 7),
        (10_000, 7),
        (10_001, 7),
    ]


def test_two_processes_that_disagree_settle_on_the_later_time():
    readings = [ClockReading(0, 0), ClockReading(1900, 0)]
    last, shifts = readings[0], []
    for beat in range(1, 9):
        readings = [reading._replace(now=reading.now + 1000) for reading in readings]
        last = readings[beat % 2] = while_running(readings[beat % 2], last, beat * 1000)
        shifts.append(last.shift_ms)
    assert (readings[0], set(shifts)) == (readings[1], {1900})


def test_a_paused_machine_catches_up_with_the_others():
    paused, last = ClockReading(1000, 0), ClockReading(61_000, 0)
    assert while_running(paused, last, 61_500) == at_start(last, 61_500) == (61_500, 0)


async def test_a_step_before_the_first_stored_heartbeat_adds_no_time(
    sqlite_url, start_server, monkeypatch
):
    def fail(*_):
        raise Unavailable

    async with running_server(sqlite_url) as earlier:
        ada = await earlier.sign_up()
    with monkeypatch.context() as patch:
        patch.setattr("rushdeck.features.races.store.heartbeat.beat", fail)
        server = await start_server(sqlite_url, clock=earlier.clock)
        race = await server.race([ada])
    server.clock.step(-600)
    await server.run_jobs()
    ack = await server.post(f"/races/{race['id']}/moves", ada, n=1, move="d")
    assert ack["at_ms"] == 0
