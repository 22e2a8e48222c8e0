"""How many sockets and races there may be. A place that is given up can be taken again."""

import asyncio

from rushdeck.infra.runtime.limits import Limits
from tests.support.limits import coming_from, refusal_of, turned_away, until
from tests.support.server import on_both_socket_paths

NEW_RACE = {"variant": "thieves-rush", "seats": 2}


async def hang_up(server, socket):
    before = len(server.services.sessions)
    socket.drop()
    await until(lambda: len(server.services.sessions) < before)


@on_both_socket_paths
async def test_sockets_from_one_address(limited):
    server = await limited(max_sockets_per_address=2)
    race = await server.lobby(await server.guests(1))
    first, _silent = await server.socket(race), await server.connect(race)
    assert await turned_away(await server.connect(race)) == ("rate_limited", 4429)
    await server.socket(race, additional_headers=coming_from("203.0.113.1"))
    await hang_up(server, first)
    await server.socket(race)


@on_both_socket_paths
async def test_sockets_of_one_player(limited):
    server = await limited(max_sockets_per_player=2)
    host, fan = await server.guests(2)
    race = await server.lobby([host])
    first, second = await server.socket(race, fan), await server.socket(race, fan)
    await second.hello(fan)  # Saying hello again takes no second place.
    third = await server.connect(race)
    await third.send("hello", token=fan.token)
    assert await turned_away(third) == ("rate_limited", 4429)
    await hang_up(server, first)
    await server.socket(race, fan)


@on_both_socket_paths
async def test_spectators_cannot_crowd_a_player_out_of_their_race(limited):
    server = await limited(max_sockets_per_race=2)
    (player,) = await server.guests(1)
    race = await server.race([player])
    first, _ = await server.socket(race), await server.socket(race)
    third = await server.connect(race)
    await third.send("hello")
    assert await turned_away(third) == ("rate_limited", 4429)
    await (await server.socket(race, player)).play(["d"])
    await first.hello()


@on_both_socket_paths
async def test_sockets_of_the_whole_process(limited):
    server = await limited(max_sockets=1)
    race = await server.lobby(await server.guests(1))
    first = await server.socket(race)
    assert await turned_away(await server.connect(race)) == ("unavailable", 1013)
    await hang_up(server, first)
    await server.socket(race)


@on_both_socket_paths
async def test_a_socket_that_never_says_hello_is_closed_whatever_else_it_says(sqlite_server):
    server = sqlite_server
    race = await server.lobby(await server.guests(1))
    silent, chatty, late = [await server.connect(race) for _ in range(3)]
    await server.pass_time(Limits().hello_timeout_s - 0.001)
    await chatty.send("ready")
    await chatty.next("error")
    await late.hello()
    await server.pass_time(0.001)
    assert await turned_away(silent) == await turned_away(chatty) == ("too_slow", 4408)
    await late.hello()


async def test_lobbies_of_one_player_even_if_asked_for_all_at_once(database_url, start_server):
    server = await start_server(database_url, limits=Limits(max_lobbies_per_player=2))
    host, other = await server.guests(2)
    responses = await asyncio.gather(
        *(server.request("POST", "/races", host, json=NEW_RACE) for _ in range(6))
    )
    assert [refusal_of(r) for r in responses if r.is_error] == [(429, "rate_limited", 60)] * 4
    await server.post("/races", other, **NEW_RACE)
    made = next(response.json() for response in responses if response.is_success)
    await server.post(f"/races/{made['id']}/leave", host)
    await server.post("/races", host, **NEW_RACE)


async def test_running_races_of_one_player(limited):
    server = await limited(max_races_per_player=2)
    host, _ = players = await server.guests(2)
    race, _ = await server.race(players), await server.race(players)
    response = await server.request("POST", "/races", host, json=NEW_RACE)
    assert refusal_of(response) == (429, "rate_limited", 60)
    await server.post(f"/races/{race['id']}/resign", host)
    await server.post("/races", host, **NEW_RACE)
