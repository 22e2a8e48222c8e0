"""Queues are bounded, and under overload new work gives way to running games."""

import asyncio
import socket as sockets

from tests.support.limits import refusal_of, turned_away, until
from tests.support.server import on_both_socket_paths

NEW_RACE = {"variant": "thieves-rush"}


async def send_draws(socket, numbers):
    for n in numbers:
        await socket.send("move", n=n, move="d")


async def test_with_a_backlog_new_work_is_turned_away_and_games_go_on(limited, stalled_disk):
    server = await limited(max_backlog=3)
    ann, bob, fan = await server.guests(3)
    race = await server.race([ann, bob])
    playing = await server.socket(race, ann)
    with stalled_disk(server):
        waiting = [asyncio.create_task(server.db.write(lambda conn: None)) for _ in range(4)]
        await send_draws(playing, [1])
        for method, path, body in [
            ("POST", "/players", {"name": "Ada"}),
            ("POST", "/races", NEW_RACE),
            ("GET", "/races", None),
        ]:
            response = await server.request(method, path, fan, json=body)
            assert refusal_of(response) == (503, "unavailable", 2)
        for token in (None, fan.token):
            spectator = await server.connect(race)
            await spectator.send("hello", token=token)
            assert await turned_away(spectator) == ("unavailable", 1013)
        returning = await server.socket(race, bob)
        await send_draws(returning, [1])
        assert (await server.get(f"/races/{race['id']}", ann))["status"] == "running"
    await asyncio.gather(*waiting)
    assert (await playing.next("ack"))["n"] == (await returning.next("ack"))["n"] == 1
    await server.post("/races", fan, **NEW_RACE)


async def test_moves_are_committed_ahead_of_waiting_work(sqlite_server, stalled_disk):
    server = sqlite_server
    (player,) = await server.guests(1)
    socket = await server.socket(await server.race([player]), player)

    def count_events(conn):
        return conn.exec_driver_sql("SELECT count(*) FROM events").scalar()

    with stalled_disk(server):
        waiting = asyncio.gather(*(server.db.write(count_events) for _ in range(20)))
        await send_draws(socket, [1])
        await socket.raw.send("?")
        await socket.next("error")  # So the move has arrived too.
    assert sum(await waiting) >= 19


async def test_a_full_writers_queue_rejects_moves_until_it_has_room(limited, stalled_disk):
    server = await limited(max_queued_moves=4)
    ann, bob = await server.guests(2)
    race = await server.race([ann, bob])
    filling, late = await server.socket(race, ann), await server.socket(race, bob)
    writer = server.services.writer
    with stalled_disk(server):
        await send_draws(filling, [1])
        await filling.raw.send("?")
        await filling.next("error")
        await until(lambda: writer.queued_moves == 0)  # It is in the batch that is stuck.
        await send_draws(filling, range(2, 6))
        await until(lambda: writer.queued_moves == 4)
        rejected = await late.move(1, "d")
        assert (rejected["code"], rejected["state_n"]) == ("unavailable", 0)
        response = await server.request("POST", "/races", ann, json=NEW_RACE)
        assert refusal_of(response) == (503, "unavailable", 2)
    assert [(await filling.next("ack", "rejected"))["type"] for _ in range(5)] == ["ack"] * 5
    await late.play(["d"])


@on_both_socket_paths
async def test_too_many_unanswered_moves_close_the_socket_and_lose_none(limited, stalled_disk):
    server = await limited(max_unanswered=5)
    (player,) = await server.guests(1)
    race = await server.race([player])
    socket = await server.socket(race, player)
    with stalled_disk(server):
        await send_draws(socket, range(1, 7))
        assert await turned_away(socket) == ("rate_limited", 4429)
        move = {"n": 6, "move": "d"}
        response = await server.request("POST", f"/races/{race['id']}/moves", player, json=move)
        assert refusal_of(response) == (429, "rate_limited", 1)
    assert (await server.socket(race, player)).state["n"] == 5


async def test_a_client_that_stops_reading_is_closed_and_others_play_on(limited):
    server = await limited(max_outbox_bytes=20_000, message_burst=10**6)
    players = await server.guests(20)
    race = await server.race(players, open=True)
    narrow = sockets.socket()
    narrow.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", server.http.base_url.port))
    stalled = await server.socket(race, sock=narrow)
    playing = await server.socket(race, players[0])
    stalled.raw.transport.pause_reading()
    for _ in range(2000):  # The system's own buffers take megabytes before the outbox has any.
        await stalled.raw.send('{"type": "hello"}')
    await until(lambda: len(server.services.sessions) == 1)
    await playing.play(["d"])
    stalled.raw.transport.resume_reading()
    await stalled.raw.wait_closed()
    assert stalled.raw.close_code == 4410
