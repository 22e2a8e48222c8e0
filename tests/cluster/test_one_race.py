"""One race, with its seats and watchers on different processes."""

import asyncio
import itertools
from datetime import UTC, datetime

import pytest

from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.pubsub.url import parse_broker_url
from rushdeck.infra.runtime.pubsub.valkey import ValkeyBroker
from tests.support.cluster import Crowd, wind_forward
from tests.support.operating import scrape
from tests.support.vectors import line_ending_in


async def test_every_watcher_gets_each_event_once_and_in_order(postgresql_url, start_cluster):
    servers = await start_cluster(postgresql_url, count=3)
    crowd = Crowd(servers)
    await crowd.add_race(seats=4)
    async with crowd.playing():
        await crowd.makes_progress()
    await crowd.check(servers[0])
    assert all([(await scrape(server))["rushdeck_moves_total"] > 0 for server in servers])


async def test_moves_cross_by_the_broker_and_not_only_by_the_log(
    postgresql_url, start_cluster, start_server, broker
):
    """This watcher's server never compares its feeds with the database."""
    (process,) = await start_cluster(postgresql_url, count=1)
    here = await start_server(
        postgresql_url, clock=Clock(), broker=ValkeyBroker(parse_broker_url(broker.url))
    )
    for job in here.services.scheduler.jobs:
        job.stop()
    ada = await process.sign_up()
    race = await process.race([ada], open=True)
    socket, watcher = await process.socket(race, ada), await here.socket(race)
    acks = await socket.play(["d"] * 5)
    assert [e["board"] for e in await watcher.events(5)] == [ack["board"] for ack in acks]
    await socket.send("resign")
    await watcher.race_becomes("finished")


async def test_a_seat_follows_its_player_from_process_to_process(servers):
    ada = await servers[0].sign_up()
    race = await servers[0].race([ada])
    socket = await servers[0].socket(race, ada)
    for n in range(1, 12, 2):
        await socket.play(["d"], first=n)
        newer = await servers[(n // 2 + 1) % 2].socket(race, ada)
        assert (await socket.close_code(), newer.state["n"]) == (4409, n)
        elsewhere = servers[n // 2 % 2]  # It still has the seat cached.
        await elsewhere.post(f"/races/{race['id']}/moves", ada, n=n + 1, move="d")
        socket = newer

    rivals = await asyncio.gather(*(server.socket(race, ada) for server in servers * 2))
    closings = [asyncio.create_task(rival.raw.wait_closed()) for rival in rivals]
    for closing in itertools.islice(asyncio.as_completed(closings, timeout=20), 3):
        await closing
    (survivor,) = [rival for rival in rivals if rival.raw.close_code != 4409]
    await survivor.play(["d"], first=13)


async def test_seats_that_end_at_the_same_instant_finish_their_race(servers):
    seed, line = line_ending_in("won")
    guests = await servers[0].guests(4)
    races = [await servers[0].race(guests, seed=seed) for _ in range(8)]
    sockets = [
        [await servers[seat % 2].socket(race, guest) for seat, guest in enumerate(guests)]
        for race in races
    ]
    await asyncio.gather(*(socket.play(line[:-1]) for its in sockets for socket in its[:2]))

    for its in sockets:
        winning = [socket.send("move", n=len(line), move=line[-1]) for socket in its[:2]]
        await asyncio.gather(*winning, *(socket.send("resign") for socket in its[2:]))
        results = [await socket.race_becomes("finished") for socket in its]
        assert results == [results[0]] * 4
        assert [seat["status"] for seat in results[0]["seats"]] == ["won"] * 2 + ["resigned"] * 2


async def shuffle_until_rejected(socket, there):
    """A move and its undo, over and over, with several in flight."""
    answers, moves = [], itertools.cycle([there, "u"])
    for start in itertools.count(1, 4):
        for n in range(start, start + 4):
            await socket.send("move", n=n, move=next(moves))
        answers += [await socket.next("ack", "rejected") for _ in range(4)]
        if answers[-1]["type"] == "rejected":
            return answers


async def test_a_move_that_meets_the_deadline_is_in_the_result_or_is_rejected(
    servers, postgresql_url
):
    seed, guests = "deadline", await servers[0].guests(4)
    dealt = await servers[0].socket(await servers[0].race(guests, seed=seed), guests[0])
    there = next(move for move in dealt.state["board"]["legal"] if move.startswith("t"))

    async def play_out(last_ms):
        race = await servers[0].race(guests, seed=seed, time_limit_s=60)
        left = datetime.fromisoformat(race["ends_at"]) - datetime.now(UTC)
        await wind_forward(postgresql_url, race, int(left.total_seconds() * 1000) - last_ms)
        sockets = [await servers[seat % 2].socket(race, g) for seat, g in enumerate(guests)]
        answers = await asyncio.gather(*(shuffle_until_rejected(s, there) for s in sockets))
        if sockets[0].state["race"]["status"] != "finished":
            await sockets[0].race_becomes("finished")
        return answers, await servers[1].get(f"/races/{race['id']}/replay")

    played = []
    for last_ms in (500, 1500, 4500, 13_500):  # A busy machine may miss a short end altogether.
        latest = await asyncio.gather(*(play_out(last_ms) for _ in range(3)))
        played += latest
        if all(answered[0]["type"] == "ack" for answers, _ in latest for answered in answers):
            break
    else:
        pytest.fail("Some seat made no move before the deadline.")
    for answers, replay in played:
        for answered, seat in zip(answers, replay["seats"], strict=True):
            acks = [(a["n"], a["move"], a["at_ms"]) for a in answered if a["type"] == "ack"]
            stored = [(e["n"], e["move"], e["at_ms"]) for e in seat["events"]]
            assert stored == [*acks, (len(acks) + 1, "timeout", 60_000)]
            assert all(at_ms < 60_000 for *_, at_ms in acks)
            assert {answer["code"] for answer in answered[len(acks) :]} == {"game_over"}
