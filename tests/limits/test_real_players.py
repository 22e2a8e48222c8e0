"""What honest players do passes the defaults. The clock hardly moves, so it is one burst."""

import asyncio
from contextlib import aclosing

from rushdeck.infra.db import database
from tests.support.api import Api
from tests.support.vectors import line_ending_in


async def test_a_classroom_of_100_behind_one_address_signs_up_races_reloads_and_reviews(
    limited, monkeypatch
):
    # The pupils run on the server's own thread, so deadlines in real time would time this machine.
    monkeypatch.setattr(database, "MAX_WAIT_S", 1000)
    server = await limited(queue_timeout_s=1000)

    async def sign_up():
        async with aclosing(Api(server.url)) as browser:  # One pool of 100 connections is slow.
            return await browser.sign_up()

    pupils = await asyncio.gather(*(sign_up() for _ in range(100)))
    seed, line = line_ending_in("won")
    race = await server.lobby(pupils[:1], seats=100, seed=seed)
    path = f"/races/{race['id']}"

    async def enter(pupil):
        async with aclosing(Api(server.url)) as browser:
            await browser.get("/variants")
            await browser.post(f"{path}/join", pupil)
            await browser.post(f"{path}/ready", pupil)

    async def play(pupil):
        for n in (1, 2):  # The second time, the page is reloaded and the old socket lingers.
            raw = (await server.connect(race)).raw
            await raw.send(f'{{"type": "hello", "token": "{pupil.token}"}}')
            await raw.send(f'{{"type": "move", "n": {n}, "move": "{line[n - 1]}"}}')
            while '"type":"ack"' not in (frame := await raw.recv()):
                assert '"code"' not in frame

    await asyncio.gather(*map(enter, pupils))
    await asyncio.gather(*map(play, pupils))
    assert [seat["n"] for seat in (await server.get(path))["seats"]] == [2] * 100

    async def finish(pupil):
        raw = (await server.connect(race)).raw
        await raw.send(f'{{"type": "hello", "token": "{pupil.token}"}}')
        for n, move in enumerate(line[2:150], 3):
            await raw.send(f'{{"type": "move", "n": {n}, "move": "{move}"}}')
        await raw.send('{"type": "resign"}')
        while '"status":"finished"' not in (frame := await raw.recv()):
            assert '"code"' not in frame

    async def review(pupil):
        async with aclosing(Api(server.url)) as browser:
            replay = await browser.get(f"{path}/replay", pupil)
            assert sum(len(seat["events"]) for seat in replay["seats"]) == 100 * 151
            await browser.get(f"{path}/analysis")

    server.clock.advance(5)  # Nobody plays 150 moves in less.
    await asyncio.gather(*map(finish, pupils))
    await asyncio.gather(*map(review, pupils))


async def test_finish_for_me_sends_100_moves_at_once(sqlite_server):
    seed, line = line_ending_in("won")
    (player,) = await sqlite_server.guests(1)
    socket = await sqlite_server.socket(await sqlite_server.race([player], seed=seed), player)
    await socket.play(line[:-100])
    acks = await socket.play(line[-100:], first=len(line) - 99)
    assert acks[-1]["status"] == "won"
