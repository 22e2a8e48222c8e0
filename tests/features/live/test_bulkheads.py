"""One race's lock, ending or exception leaves the others alone."""

import asyncio
import logging
from dataclasses import replace

import pytest
from sqlalchemy import text

from rushdeck.app.race_end_steps import END_STEPS
from rushdeck.infra.db import database
from tests.support.api import eventually
from tests.support.postgresql import frozen_holding
from tests.support.vectors import line_ending_in

SEED, LINE = line_ending_in("won")


async def one_move_from_winning(server):
    (player,) = await server.guests(1)
    race = await server.race([player], seed=SEED)
    socket = await server.socket(race, player)
    await socket.play(LINE[:-1])
    return race, socket


async def win(socket):
    return await socket.move(len(LINE), LINE[-1])


async def another_game(server):
    (player,) = await server.guests(1)
    return await server.socket(await server.race([player]), player)


def faults_logged(caplog):
    faults = [(r.race, r.exc_info[0]) for r in caplog.records if r.levelno >= logging.ERROR]
    caplog.clear()
    return faults


def divide_by_zero(conn):
    return 1 / 0


def run_bad_sql(conn):
    conn.execute(text("SELECT no_such_column FROM races"))


@pytest.fixture
async def buggy(database_url, start_server):
    """A server, and the bug that ending each race runs into."""
    bugs = {}

    def step(conn, race):
        bugs.get(race.id, bool)(conn)

    steps = replace(END_STEPS, after_race=[*END_STEPS.after_race, step])
    return await start_server(database_url, end_steps=steps), bugs


@pytest.mark.parametrize("bug", [divide_by_zero, run_bad_sql])
async def test_an_end_step_that_throws_fails_only_its_race_and_is_logged(buggy, bug, caplog):
    server, bugs = buggy
    (race, broken), (_, sound) = [await one_move_from_winning(server) for _ in range(2)]
    playing, bugs[race["id"]] = await another_game(server), bug

    failed, won, drew = await asyncio.gather(win(broken), win(sound), playing.move(1, "d"))
    assert (failed["code"], won["status"], drew["type"]) == ("internal", "won", "ack")
    assert [race_id for race_id, _ in faults_logged(caplog)] == [race["id"]]
    bugs.clear()
    assert (await win(broken))["status"] == "won"


async def test_a_race_that_cannot_expire_is_put_aside_and_the_rest_do(buggy, caplog):
    server, bugs = buggy
    broken, sound = [await server.race(await server.guests(1), time_limit_s=s) for s in (10, 11)]
    bugs[broken["id"]] = divide_by_zero
    await server.pass_time(11)
    await server.run_jobs()
    assert faults_logged(caplog) == [(broken["id"], ZeroDivisionError)]
    assert (await server.get(f"/races/{sound['id']}"))["status"] == "finished"
    bugs.clear()
    await server.pass_time(30)
    assert (await server.get(f"/races/{broken['id']}"))["status"] == "finished"


@pytest.mark.parametrize("ends_game", [False, True])
async def test_a_locked_race_waits_alone(postgresql_url, start_server, monkeypatch, ends_game):
    monkeypatch.setattr(database, "MAX_WAIT_S", 1000)
    server = await start_server(postgresql_url)
    (race, locked), (_, free) = [await one_move_from_winning(server) for _ in range(2)]
    playing = await another_game(server)
    async with frozen_holding(postgresql_url, race) as is_waited_for:
        waiting = asyncio.create_task(locked.move(len(LINE), LINE[-1] if ends_game else "u"))
        await playing.play(["d"])
        await eventually(is_waited_for)
        await playing.play(["d"], first=2)
        assert (await win(free))["status"] == "won"
        assert not waiting.done()
    assert (await waiting)["type"] == "ack"


async def test_a_wait_for_a_lock_has_a_deadline(postgresql_url, start_server, monkeypatch):
    server = await start_server(postgresql_url)
    race, socket = await one_move_from_winning(server)
    async with frozen_holding(postgresql_url, race):
        with monkeypatch.context() as patch:
            patch.setattr(database, "MAX_WAIT_S", 0.3)
            rejected = await win(socket)
    assert (rejected["code"], "too busy" in rejected["message"]) == ("unavailable", True)
    assert (await win(socket))["status"] == "won"


async def test_a_locked_race_holds_up_no_other_start_deadline_or_bot(postgresql_url, start_server):
    server = await start_server(postgresql_url)
    hosts, races = await server.guests(2), []
    for host in hosts:
        race = await server.lobby([host], seats=2, seed=SEED, time_limit_s=60)
        await server.post(f"/races/{race['id']}/bots", host, strength="easy")
        races.append(await server.post(f"/races/{race['id']}/ready", host))
    await server.run_jobs()
    await server.finish_tasks()
    stuck, moving = races

    async def state_of(race):
        await server.run_jobs()
        return await server.get(f"/races/{race['id']}")

    async def bot_has_moved():
        return (await state_of(moving))["seats"][1]["n"]

    async with frozen_holding(postgresql_url, stuck):
        await server.pass_time(20)
        await eventually(bot_has_moved)
        later = await server.race(hosts, countdown_s=3)
        server.clock.advance(3)
        assert (await state_of(later))["status"] == "running"
        await server.pass_time(40)
        assert [(await server.get(f"/races/{r['id']}"))["status"] for r in races] == [
            "running",
            "finished",
        ]
