import asyncio
import time
from datetime import UTC, datetime

import pytest

from rushdeck.features.races.model.game import fold, opening
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import Event
from rushdeck.rules import VARIANTS, commitment
from tests.support.api import eventually
from tests.support.competition import (
    BOARDS,
    COUNTDOWN_S,
    DAILY,
    DAY_S,
    VARIANT,
    attempt,
    every_page,
    names,
    play,
    standing,
    stock,
)
from tests.support.server import ManualClock

ATTEMPT = f"{DAILY}/today/attempt"
FIRST_DAY = f"{DAILY}/2026-03-10"
TO_MIDNIGHT_S = DAY_S / 2


@pytest.fixture
async def server(server):
    await stock(server)
    return server


async def test_a_new_database_proves_a_deal_on_the_first_request(sqlite_server):
    today = await sqlite_server.get(f"{DAILY}/today")
    assert (today["day"], today["closes_at"]) == ("2026-03-10", "2026-03-11T00:00:00Z")
    assert (today["seed"], today["solution"]) == (None, None)

    await sqlite_server.pass_time(TO_MIDNIGHT_S)
    closed = await sqlite_server.get(FIRST_DAY)
    assert commitment(VARIANTS[VARIANT], closed["seed"]) == today["commitment"]
    assert len(bytes.fromhex(closed["seed"])) == 16
    line = [Event(n, 0, move) for n, move in enumerate(closed["solution"], 1)]
    assert fold(opening(VARIANT, closed["seed"]), line).status == "won"


async def test_starting_over_resumes_the_first_attempt(server):
    ada = await server.sign_up()
    taps = await asyncio.gather(*(server.request("POST", ATTEMPT, ada) for _ in range(5)))
    assert sorted(tap.status_code for tap in taps) == [200, 200, 200, 200, 201]
    (race_id,) = {tap.json()["id"] for tap in taps}
    assert await server.refused("POST", f"/races/{race_id}/leave", ada) == (409, "race_started")

    await server.pass_time(3)
    await server.post(f"/races/{race_id}/moves", ada, n=1, move="d")
    assert (await server.post(ATTEMPT, ada))["seats"][0]["n"] == 1
    await server.post(f"/races/{race_id}/resign", ada)
    again = await server.post(ATTEMPT, ada)
    assert (again["id"], again["status"]) == (race_id, "finished")
    assert (await server.get(f"{DAILY}/today", ada))["attempt"] == again
    assert (await server.get(f"{DAILY}/today"))["attempt"] is None


async def test_tomorrow_is_made_ahead_and_still_refused(server):
    await server.get(f"{DAILY}/today")
    await server.pass_time(TO_MIDNIGHT_S - 1)
    for path in ("", "/leaderboard", "/leaderboard.csv"):
        assert await server.refused("GET", f"{DAILY}/2026-03-11{path}") == (404, "not_found")
    assert (await server.get(DAILY))["days"] == []
    ada = await server.sign_up()
    practice = {"variant": VARIANT, "seats": 1, "day": "2026-03-11"}
    assert await server.refused("POST", "/races", ada, json=practice) == (403, "sealed")

    await server.pass_time(DAY_S + 1)
    assert [day["day"] for day in (await server.get(DAILY))["days"]] == ["2026-03-11", "2026-03-10"]


@pytest.mark.parametrize("zone", ["AHEAD-14", "BEHIND+12"])
async def test_the_day_turns_at_midnight_utc_in_any_time_zone(server, zone):
    try:
        with pytest.MonkeyPatch.context() as environment:
            environment.setenv("TZ", zone)
            time.tzset()
            early = await server.get(f"{DAILY}/today")
            await server.pass_time(TO_MIDNIGHT_S - 0.001)
            assert await server.get(f"{DAILY}/today") == early
            await server.pass_time(0.001)
            late = await server.get(f"{DAILY}/today")
    finally:
        time.tzset()
    assert (early["day"], late["day"]) == ("2026-03-10", "2026-03-11")
    assert late["commitment"] != early["commitment"]


async def test_an_attempt_that_runs_past_midnight_keeps_its_day_sealed_and_counts_for_it(server):
    ada, bob = await server.guests(2)
    done = await attempt(server, bob, cards=1)
    await server.pass_time(TO_MIDNIGHT_S - 104)
    late = await server.post(ATTEMPT, ada)
    await server.pass_time(600)

    assert (await server.get(FIRST_DAY))["seed"] is None
    assert await server.refused("GET", f"/races/{done['id']}/replay", ada) == (403, "sealed")
    assert (await server.get(f"/races/{done['id']}/replay", bob))["seed"] is None
    assert (await server.post(ATTEMPT, ada))["day"] == "2026-03-11"

    await play(server, late, ada, cards=2)
    await server.pass_time(1)
    closed = await server.get(FIRST_DAY)
    assert (await server.get(f"/races/{done['id']}/replay"))["seed"] == closed["seed"] is not None
    assert (closed["entries"], closed["winner"]["race_id"]) == (2, late["id"])
    assert await names(server, f"{FIRST_DAY}/leaderboard") == [ada.name, bob.name]
    assert await names(server, f"{DAILY}/today/leaderboard") == []


async def test_a_day_is_unsealed_at_midnight_and_not_at_the_idle_servers_next_look(sqlite_server):
    async def seed():
        return (await sqlite_server.get(FIRST_DAY))["seed"]

    await stock(sqlite_server)
    assert await seed() is None
    await sqlite_server.pass_time(TO_MIDNIGHT_S - 0.05)
    assert await seed() is None
    sqlite_server.clock.advance(0.05)
    assert await eventually(seed)


async def test_a_leap_day_has_a_challenge_and_carries_a_streak(database_url, start_server):
    server = await start_server(database_url, clock=ManualClock(datetime(2028, 2, 28, tzinfo=UTC)))
    await stock(server)
    ada = await server.sign_up()
    for day in ("2028-02-28", "2028-02-29", "2028-03-01"):
        assert (await attempt(server, ada))["day"] == day
        await server.pass_time(DAY_S)
    assert (await standing(server, ada))["streak"] == {"current": 3, "best": 3}
    (february,) = (await server.get(f"{BOARDS}/month/2028-02"))["entries"]
    assert [result["day"] for result in february["days"]] == ["2028-02-28", "2028-02-29"]
    await server.pass_time(DAY_S)
    assert (await standing(server, ada))["streak"] == {"current": 0, "best": 3}


async def test_after_days_of_downtime_the_old_day_closes_and_the_missed_ones_stay_empty(server):
    ada = await server.sign_up()
    race = await server.post(ATTEMPT, ada)
    await server.pass_time(COUNTDOWN_S)
    await server.get(f"/races/{race['id']}/board", ada)
    server.clock.advance(4 * DAY_S)
    await server.run_jobs()

    assert (await server.get(f"/races/{race['id']}"))["seats"][0]["status"] == "timed_out"
    assert (await server.get(FIRST_DAY))["seed"]
    assert (await server.get(f"{FIRST_DAY}/leaderboard"))["entries"][0]["race_id"] == race["id"]
    assert await server.refused("GET", f"{DAILY}/2026-03-12") == (404, "not_found")
    assert (await server.post(ATTEMPT, ada))["day"] == "2026-03-14"
    await server.pass_time(DAY_S)
    archive = await every_page(server, DAILY, "days", ada, limit=1)
    assert [day["attempt"]["day"] for day in archive] == ["2026-03-14", "2026-03-10"]


async def test_two_processes_that_make_a_day_at_once_agree(server, database_url, start_server):
    other = await start_server(database_url, clock=server.clock)
    players = await server.guests(8)
    made = await asyncio.gather(
        *((server, other)[index % 2].post(ATTEMPT, who) for index, who in enumerate(players))
    )
    assert {race["commitment"] for race in made} == {(await other.get(FIRST_DAY))["commitment"]}


async def test_a_process_whose_clock_lags_makes_no_attempt_at_an_unsealed_day(
    server, database_url, start_server
):
    await server.get(f"{DAILY}/today")
    await server.pass_time(TO_MIDNIGHT_S - 0.5)
    lagging = await start_server(database_url, clock=ManualClock(to_datetime(server.clock.now())))
    await server.pass_time(0.5)
    assert await lagging.refused("POST", ATTEMPT, await lagging.sign_up()) == (503, "unavailable")


async def test_an_unsealed_day_is_practice_or_a_race_with_its_winners_ghost(server):
    ada, bob = await server.guests(2)
    won = await attempt(server, ada, cards=3)
    ghost = {"variant": VARIANT, "ghost": {"race_id": won["id"], "seat": 0}}
    assert await server.refused("POST", "/races", bob, json=ghost) == (403, "sealed")
    await server.pass_time(DAY_S)

    haunted = await server.post("/races", bob, **ghost)
    assert (haunted["commitment"], haunted["seats"][1]["kind"]) == (won["commitment"], "ghost")
    practice = await server.race([bob], variant=VARIANT, day="2026-03-10")
    assert practice["commitment"] == won["commitment"]
    await server.pass_time(100)
    await play(server, practice, bob, cards=104)
    assert await names(server, f"{FIRST_DAY}/leaderboard") == [ada.name]
    assert await names(server, f"{BOARDS}/fastest") == []
    assert (await standing(server, bob))["streak"]["best"] == 0


async def test_a_bad_day_variant_or_cursor_is_named(server):
    for path, refusal in {
        f"{DAILY}/2026-02-30": (400, "bad_day"),
        f"{DAILY}/%00/leaderboard": (400, "bad_day"),
        f"{DAILY}/0001-01-01": (404, "not_found"),
        f"{DAILY}?cursor=nonsense": (400, "bad_cursor"),
        "/daily/spider/today": (400, "unknown_variant"),
    }.items():
        assert await server.refused("GET", path) == refusal, path
