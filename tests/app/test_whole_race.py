"""Whole races against `rushdeck serve` as a process of its own."""

import asyncio
import contextlib
import signal

import pytest
from websockets.exceptions import ConnectionClosed

from rushdeck.rules import VARIANTS, commitment
from tests.support.vectors import VARIANT_IDS, line_ending_in


@pytest.mark.parametrize("variant", VARIANT_IDS)
async def test_a_race_of_four_is_won_ranked_and_replayed(database_url, start_process, variant):
    server = await start_process(database_url)
    seed, line = line_ending_in("won", variant)
    players = await server.guests(4)
    race = await server.lobby(players, variant=variant, seed=seed)
    sockets = [await server.socket(race, player) for player in players]
    spectator = await server.socket(race)
    for socket in sockets:
        await socket.send("ready")
    deals = [(await socket.next("state"))["board"] for socket in sockets]
    assert deals == [deals[0]] * 4

    lines = [line[:-10], line, [], line]
    acks = {seat: await sockets[seat].play(lines[seat]) for seat in (3, 0, 1, 2)}
    await sockets[0].send("resign")
    await sockets[2].send("resign")
    finished = await spectator.race_becomes("finished")

    assert [(s["status"], s["rank"]) for s in finished["seats"]] == [
        ("resigned", 3),
        ("won", 2),
        ("resigned", 4),
        ("won", 1),
    ]
    assert finished["seats"][3]["time_ms"] == acks[3][-1]["at_ms"]
    assert finished["seats"][0]["foundation"] == sum(acks[0][-1]["board"]["foundations"])
    assert race["commitment"] == commitment(VARIANTS[variant], finished["seed"])

    replay = await server.get(f"/races/{race['id']}/replay")
    assert (replay["race"], replay["seed"], replay["deal_version"]) == (finished, seed, 1)
    for seat, told in enumerate(replay["seats"]):
        ending = ["resign"] if seat in (0, 2) else []
        assert [event["move"] for event in told["events"]] == lines[seat] + ending
        watched = [(e["n"], e["at_ms"]) for e in await spectator.events(0) if e["seat"] == seat]
        assert watched == [(e["n"], e["at_ms"]) for e in told["events"]]
    assert (await server.get(f"/races/{race['id']}/replay/2/0"))["board"] == deals[2]
    for ack in [*acks[1][::20], acks[1][-1]]:
        rebuilt = await server.get(f"/races/{race['id']}/replay/1/{ack['n']}")
        assert rebuilt == {"n": ack["n"], "board": ack["board"]}


async def play_until_cut_off(socket, line, acks):
    with contextlib.suppress(ConnectionClosed):
        for n, move in enumerate(line, 1):
            acks.append(await socket.move(n, move))


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=["SIGKILL", "SIGTERM"])
async def test_a_server_stopped_mid_race_keeps_every_acked_move(database_url, start_process, how):
    server = await start_process(database_url, "--no-rate-limits")
    seed, line = line_ending_in("won")
    players = await server.guests(4)
    race = await server.race(players, seed=seed)
    sockets = [await server.socket(race, player) for player in players]
    spectator = await server.socket(race)
    acks = [[] for _ in players]
    playing = asyncio.gather(*map(play_until_cut_off, sockets, [line[:-1]] * 4, acks))

    await spectator.events(40)
    exit_code = await server.stop(how)
    await playing
    if how == signal.SIGTERM:
        assert (exit_code, await spectator.close_code()) == (0, 1012)
    await server.start()

    for player, acked in zip(players, acks, strict=True):
        socket = await server.socket(race, player)
        assert socket.state["n"] >= len(acked) > 0
        assert socket.state["race"]["ends_at"] == race["ends_at"]
        assert (await socket.play(line))[: len(acked)] == acked  # Resent, then played on.
    replay = await server.get(f"/races/{race['id']}/replay")
    assert [[e["move"] for e in seat["events"]] for seat in replay["seats"]] == [line] * 4
    assert [seat["status"] for seat in replay["race"]["seats"]] == ["won"] * 4
