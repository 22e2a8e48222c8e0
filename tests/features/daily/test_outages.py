"""An attempt that runs out while the server is down."""

import pytest
from sqlalchemy import update

from rushdeck.features.live.service.seat import LiveSeat
from rushdeck.features.races.tables import seats
from rushdeck.infra.runtime.pubsub.bus import BusTopic
from tests.support.competition import COUNTDOWN_S, DAILY, attempt, standing, stock

ATTEMPT, LEADERBOARD = f"{DAILY}/today/attempt", f"{DAILY}/today/leaderboard"


@pytest.fixture
async def ada(server):
    await stock(server)
    return await server.sign_up()


async def outage(server):
    server.clock.advance(3600)
    await server.run_jobs()


@pytest.mark.parametrize("sent_by", ["request", "socket at the start", "later socket"])
async def test_one_whose_board_was_sent_is_marked_and_keeps_the_streak(server, ada, sent_by):
    race = await server.post(ATTEMPT, ada)
    early = await server.socket(race, ada) if sent_by == "socket at the start" else None
    await server.pass_time(COUNTDOWN_S)
    if sent_by == "request":
        seen = await server.get(f"/races/{race['id']}/board", ada)
    else:
        seen = await early.next("state") if early else (await server.socket(race, ada)).state
    assert seen["board"]
    await outage(server)
    await attempt(server, await server.sign_up(), cards=1)

    entries = (await server.get(LEADERBOARD))["entries"]
    assert [(e["foundation"], e["outage"]) for e in entries] == [(1, False), (0, True)]
    assert (await standing(server, ada))["streak"]["current"] == 1
    assert (await server.post(ATTEMPT, ada))["id"] == race["id"]


@pytest.mark.parametrize("down_after_s", [0, COUNTDOWN_S])
async def test_one_whose_board_was_never_sent_can_be_started_again(server, ada, down_after_s):
    void = await server.post(ATTEMPT, ada)
    await server.pass_time(down_after_s)
    await outage(server)

    assert (await server.get(LEADERBOARD))["entries"] == []
    assert (await standing(server, ada))["streak"]["current"] == 1
    assert (await server.get(f"{DAILY}/today", ada))["attempt"] is None
    again = await attempt(server, ada, cards=2)
    (entry,) = (await server.get(LEADERBOARD))["entries"]
    assert void["id"] != again["id"] == entry["race_id"]


async def test_a_void_attempt_shows_no_card_and_so_scouts_nothing(server, ada):
    void = await server.post(ATTEMPT, ada)
    await outage(server)
    path = f"/races/{void['id']}"
    assert (await server.get(f"{path}/board", ada))["board"] is None
    assert (await server.socket(void, ada)).state["board"] is None
    assert await server.refused("GET", f"{path}/replay/0/0", ada) == (403, "sealed")


async def test_a_state_without_a_board_says_that_the_attempt_is_over(server, ada, monkeypatch):
    void, current = await server.post(ATTEMPT, ada), LiveSeat.current
    await server.pass_time(COUNTDOWN_S)

    async def after_the_feed_was_read(seat):
        server.clock.advance(3600)
        await server.services.races.catch_up(void["id"])
        return await current(seat)

    monkeypatch.setattr(BusTopic, "publish", lambda *_: None)
    monkeypatch.setattr(LiveSeat, "current", after_the_feed_was_read)
    state = (await server.socket(void, ada)).state
    assert (state["board"], state["race"]["status"]) == (None, "finished")


async def test_one_that_was_left_to_run_out_with_the_server_up_counts(server, ada):
    race = await server.post(ATTEMPT, ada)
    await server.pass_time(3600)
    assert (await server.post(ATTEMPT, ada))["id"] == race["id"]
    assert len((await server.get(LEADERBOARD))["entries"]) == 1


async def test_one_that_was_played_through_an_older_server_counts(server, ada):
    race = await server.post(ATTEMPT, ada)
    await server.pass_time(COUNTDOWN_S)
    await server.post(f"/races/{race['id']}/moves", ada, n=1, move="d")
    await server.db.write(lambda conn: conn.execute(update(seats).values(awaits_board=True)))
    await outage(server)
    assert (await server.post(ATTEMPT, ada))["id"] == race["id"]
