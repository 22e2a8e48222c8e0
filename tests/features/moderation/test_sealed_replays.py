"""A moderator may open a sealed replay, and may then no longer play its deal."""

import asyncio

import pytest
from sqlalchemy import update

from rushdeck.app.wiring import create_admin
from rushdeck.features.audit.model import Act, Actor
from rushdeck.features.moderation.store.review import open_replay
from rushdeck.features.tournaments.model import races as round_races
from rushdeck.features.tournaments.tables import rounds
from rushdeck.protocol import Refusal
from rushdeck.rules import VARIANTS, commitment
from tests.support.competition import DAILY, DAY_S, VARIANT, attempt, names, play, stock
from tests.support.moderation import EVEN_PACE, logged, new_moderator, plant_evidence
from tests.support.tournaments import LIVE, LIVE_COUNTDOWN_S, WINDOW, Event


@pytest.fixture
async def mod(server):
    await stock(server, copies=6)
    return await new_moderator(server, "Mo")


def opening(race):
    return f"/moderation/replays/{race['id']}"


async def test_opening_a_sealed_daily_costs_that_days_attempt_and_no_other(server, mod):
    race = await attempt(server, await server.sign_up(), cards=2)
    await plant_evidence(server, race)

    async def moves_of_evidence(who):
        found = await server.get(f"/moderation/evidence/{race['id']}/0", who)
        return found["signals"][0]["moves"]

    assert await moves_of_evidence(mod) == []
    for _ in range(2):
        replay = await server.post(opening(race), mod)
    assert commitment(VARIANTS[VARIANT], replay["seed"]) == race["commitment"]
    assert (replay["solution"], replay["race"]["solution"]) == (None, None)
    assert await moves_of_evidence(mod) == EVEN_PACE.moves
    assert await logged(server, mod, "race_id") == [("open_sealed_replay", race["id"])]

    colleague = await new_moderator(server)
    assert await moves_of_evidence(colleague) == []
    await server.post(f"{DAILY}/today/attempt", colleague)
    await create_admin(server.db, server.clock).set_moderator(mod, False)
    assert await server.refused("POST", f"{DAILY}/today/attempt", mod) == (403, "forbidden")
    await server.pass_time(DAY_S)
    await server.post(f"{DAILY}/today/attempt", mod)


async def test_a_moderator_finishes_their_own_game_first_and_it_counts(server, mod):
    race = await attempt(server, await server.sign_up("Ada"))
    own = await server.post(f"{DAILY}/today/attempt", mod)
    assert await server.refused("POST", opening(race), mod) == (403, "sealed")
    await server.pass_time(10)
    assert await server.refused("POST", opening(race), mod) == (403, "sealed")
    await play(server, own, mod, cards=1)
    await server.post(opening(race), mod)
    assert await names(server, f"{DAILY}/today/leaderboard") == ["Mo", "Ada"]


async def test_of_an_attempt_and_a_look_at_the_same_moment_only_one_gets_through(server, mod):
    race = await attempt(server, await server.sign_up())
    for _ in range(5):
        who, paths = await new_moderator(server), (opening(race), f"{DAILY}/today/attempt")
        answers = await asyncio.gather(*(server.request("POST", path, who) for path in paths))
        assert sorted(answer.is_success for answer in answers) == [False, True]


async def test_a_race_that_is_running_stays_shut_and_a_public_one_is_not_logged(server, mod):
    ada = await server.sign_up()
    race = await server.race([ada])
    assert await server.refused("POST", opening(race), mod) == (403, "sealed")
    await server.post(f"/races/{race['id']}/resign", ada)
    assert await server.post(opening(race), mod) == await server.get(f"/races/{race['id']}/replay")
    assert await logged(server, mod) == []


async def test_opening_a_sealed_window_round_costs_that_round_and_no_other(server, mod):
    event = await Event.make(server, [WINDOW, WINDOW], ["Ada"])
    event.players["Mo"] = mod
    await event.join("Mo")
    await event.do("start")
    race = await event.attempt("Ada", 1)
    await event.pass_time(10)
    await play(server, race, event["Ada"], cards=1)
    assert (await server.post(opening(race), mod))["seed"]
    assert await event.refused("rounds/1/attempt", mod) == (403, "forbidden")
    await event.do("end-round")
    await event.do("start", round=2)
    await event.attempt("Mo", 2)


async def test_a_live_round_is_shut_to_a_moderator_who_is_or_may_yet_be_seated(
    server, mod, monkeypatch
):
    monkeypatch.setattr(round_races, "ONE_TABLE", 1)
    monkeypatch.setattr(round_races, "SMALL_TABLE", 1)
    event = await Event.make(server, [LIVE], ["Ada", "Bo"])
    event.players["Mo"] = mod
    await event.join("Mo")
    await event.do("start")
    race, own = await event.attempt("Ada", 1), await event.attempt("Mo", 1)
    await event.pass_time(LIVE_COUNTDOWN_S + 1)
    await play(server, race, event["Ada"], cards=1)
    assert await server.refused("POST", opening(race), mod) == (403, "sealed")
    await play(server, own, mod, cards=0)
    assert (await server.post(opening(race), mod))["seed"]

    def open_while_seating(conn):
        conn.execute(update(rounds).values(phase="seating"))
        open_replay(conn, Act(Actor("console", mod.id), 0), race["id"])

    with pytest.raises(Refusal, match="still seating"):
        await server.db.write(open_while_seating)
