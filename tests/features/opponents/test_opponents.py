"""Bots and ghosts that the server runs."""

import asyncio

import msgspec
import pytest

from rushdeck.bots.pace import MAX_THINK_S
from rushdeck.features.opponents.cpu_jobs import plan_bot_game
from rushdeck.features.replays.model.verify import verify_replay
from rushdeck.protocol import Event, Replay
from tests.support.api import eventually
from tests.support.server import ManualClock, running_server

GAME, SEED = "thieves-rush", "test-1"


async def against_bots(server, *strengths, **settings):
    (host,) = await server.guests(1)
    race = await server.lobby([host], seats=1 + len(strengths), seed=SEED, **settings)
    for strength in strengths:
        await server.post(f"/races/{race['id']}/bots", host, strength=strength)
    return await server.post(f"/races/{race['id']}/ready", host), host


async def seat_once(server, race, condition, number=1):
    async def seat():
        await server.finish_tasks()
        await server.pass_time(0)
        found = (await server.get(f"/races/{race['id']}"))["seats"][number]
        return condition(found) and found

    return await eventually(seat)


async def logs_at_the_end(server, race, host):
    """Each seat's events, from a replay that has been verified."""
    await server.post(f"/races/{race['id']}/resign", host)
    for number in range(len(race["seats"])):
        await seat_once(server, race, lambda seat: seat["status"] != "playing", number)
    replay = msgspec.convert(await server.get(f"/races/{race['id']}/replay"), Replay)
    verify_replay(replay)
    return [seat.events for seat in replay.seats]


def plan(race, strength, number=1):
    return plan_bot_game(GAME, SEED, strength, [], f"{race['id']}:{number}")


def made_by(events, seconds):
    return sum(event.at_ms <= seconds * 1000 for event in events)


async def recorded(server, *, resign=True, **settings):
    """A finished race whose one seat drew after 2, 4 and 6 seconds, and its player."""
    (player,) = await server.guests(1)
    race = await server.race([player], **settings)
    for n in (1, 2, 3):
        await server.pass_time(2)
        await server.post(f"/races/{race['id']}/moves", player, n=n, move="d")
    await server.pass_time(10)
    if resign:
        await server.post(f"/races/{race['id']}/resign", player)
    return {"race_id": race["id"], "seat": 0}, player


GHOST_DRAWS = [Event(1, 2000, "d"), Event(2, 4000, "d"), Event(3, 6000, "d")]


async def test_bots_are_marked_and_play_whole_games_at_a_human_pace(server):
    race, host = await against_bots(server, "easy", "hard")
    assert not race["rated"]
    assert [(s["kind"], s["strength"], s["player"]["bot"]) for s in race["seats"][1:]] == [
        ("bot", "easy", True), ("bot", "hard", True),
    ]  # fmt: skip
    watcher = await server.socket(race, host)

    await server.pass_time(30)
    expected = made_by(plan(race, "easy"), 30)
    assert (await seat_once(server, race, lambda seat: seat["n"] >= expected))["n"] == expected
    assert 5 < expected < 45
    assert (await watcher.events(1))[0]["n"] == 1

    await server.pass_time(1500)
    _, easy, hard = await logs_at_the_end(server, race, host)
    assert (easy, hard) == (plan(race, "easy"), plan(race, "hard", 2))


async def test_a_bot_plays_on_after_a_restart_as_if_there_had_been_none(database_url):
    clock = ManualClock()
    async with running_server(database_url, clock=clock) as server:
        race, host = await against_bots(server, "medium")
        await server.pass_time(40)
        await seat_once(server, race, lambda seat: seat["n"] > 0)
    clock.advance(1500)
    async with running_server(database_url, clock=clock) as server:
        assert (await logs_at_the_end(server, race, host))[1] == plan(race, "medium")


async def test_two_processes_that_both_move_a_bot_store_each_move_once(database_url, start_server):
    one = await start_server(database_url)
    other = await start_server(database_url, clock=one.clock)
    race, host = await against_bots(one, "easy")
    for seconds in range(5, 55, 5):
        one.clock.advance(5)
        await asyncio.gather(one.run_jobs(), other.run_jobs())
        expected = made_by(plan(race, "easy"), seconds)
        await seat_once(other, race, lambda seat, n=expected: seat["n"] == n)
    await one.pass_time(1500)
    await other.run_jobs()
    assert (await logs_at_the_end(other, race, host))[1] == plan(race, "easy")


async def test_a_bot_runs_out_of_time_like_anybody(sqlite_server):
    race, host = await against_bots(sqlite_server, "easy", time_limit_s=10)
    await sqlite_server.pass_time(9)
    await seat_once(sqlite_server, race, lambda seat: seat["n"] > 0)
    await sqlite_server.pass_time(1)
    assert (await logs_at_the_end(sqlite_server, race, host))[1][-1].move == "timeout"


@pytest.mark.parametrize("limit_s", [20, 1800])
async def test_nobody_waits_for_a_bot_once_the_people_are_done(server, limit_s):
    race, host = await against_bots(server, "easy", time_limit_s=limit_s)
    await server.pass_time(MAX_THINK_S)
    await seat_once(server, race, lambda seat: seat["n"] > 0)
    whole = plan(race, "easy")
    in_time = whole[: made_by(whole, limit_s - 0.001)]
    ending = [] if in_time == whole else [Event(len(in_time) + 1, limit_s * 1000, "timeout")]
    assert bool(ending) == (limit_s == 20)
    assert (await logs_at_the_end(server, race, host))[1] == in_time + ending


async def test_in_an_open_race_a_bot_keeps_its_pace(sqlite_server):
    race, host = await against_bots(sqlite_server, "easy", open=True)
    await sqlite_server.post(f"/races/{race['id']}/resign", host)
    await sqlite_server.pass_time(10)
    seat = await seat_once(sqlite_server, race, lambda seat: seat["n"] > 0)
    assert seat["n"] == made_by(plan(race, "easy"), 10)


def test_a_bot_takes_over_a_game_that_it_would_have_begun_differently():
    played = [Event(n, 100 * n, "d") for n in range(1, 30)]
    events = plan_bot_game(GAME, SEED, "medium", played, "race:1")
    assert events[: len(played)] == played
    assert [event.n for event in events] == list(range(1, len(events) + 1))
    assert [event.move for event in events].count("d") == 64


async def test_a_ghost_repeats_its_game_at_the_recorded_times_across_a_restart(database_url):
    clock = ManualClock()
    async with running_server(database_url, clock=clock) as server:
        ghost, player = await recorded(server)
        race = await server.race([player], seats=2, ghost=ghost)
        assert (race["custom_seed"], race["rated"]) == (True, False)
        assert (race["seats"][1]["kind"], race["seats"][1]["player"]["name"]) == (
            "ghost",
            player.name,
        )
        for seconds, n in ((1.999, 0), (0.001, 1), (2, 2)):
            await server.pass_time(seconds)
            assert (await server.get(f"/races/{race['id']}"))["seats"][1]["n"] == n
    clock.advance(20)
    async with running_server(database_url, clock=clock) as server:
        logs = await logs_at_the_end(server, race, player)
        assert logs[1] == [*GHOST_DRAWS, Event(4, 16_000, "resign")]
        assert server.services.cpu_worker.pid is None


@pytest.mark.parametrize(("limit_s", "ending"), [(10, "timeout"), (60, "resign")])
async def test_a_ghost_that_ran_out_of_time_stops_there_again(sqlite_server, limit_s, ending):
    server = sqlite_server
    ghost, player = await recorded(server, resign=False, time_limit_s=10)
    race = await server.race([player], seats=2, ghost=ghost, time_limit_s=limit_s)
    await server.pass_time(9)
    await server.pass_time(5)
    logs = await logs_at_the_end(server, race, player)
    assert logs[1] == [*GHOST_DRAWS, Event(4, 10_000, ending)]


async def test_a_sealed_race_gives_no_ghost(sqlite_server):
    ghost, player = await recorded(sqlite_server, resign=False)
    body = {"variant": GAME, "ghost": ghost}
    assert await sqlite_server.refused("POST", "/races", player, json=body) == (403, "sealed")
