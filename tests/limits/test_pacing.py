"""Who waits for an address's turn. `tests/infra/runtime/test_pacer.py` has how long for."""

import asyncio
from collections import Counter

import pytest

from benchmarks import large_races
from rushdeck.features.live.service import move_writer
from rushdeck.features.races.store.read import find_seat
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.pacer import Pacer
from tests.support.limits import coming_from, until

BUSY, OTHER = "127.0.0.1", "203.0.113.2"
PLACES = Limits().max_requests_per_address


@pytest.fixture
async def playing(sqlite_server, monkeypatch):
    """A race, its player and the pacer's queue."""
    monkeypatch.setattr(move_writer, "ACTIVE_FOR_S", 1000)
    (player,) = await sqlite_server.guests(1)
    return (
        await sqlite_server.race([player]),
        player,
        sqlite_server.services.admission._pacer._queue,
    )


async def test_once_a_player_moves_an_address_waits_its_turn_but_not_to_move(
    sqlite_server, playing
):
    server, (race, player, turns) = sqlite_server, playing
    path, socket = f"/races/{race['id']}", await server.socket(race, player)
    async with turns.slot(BUSY), turns.slot(f"{BUSY} in play"):
        await server.get("/races")
        await socket.move(1, "d")
        spectator = await server.connect(race)
        paced = asyncio.gather(server.get("/races"), server.get(path), spectator.hello())
        await until(lambda: turns.waiting == 3)
        assert (await server.request("GET", "/races", headers=coming_from(OTHER))).is_success
        assert (await socket.move(2, "d"))["type"] == "ack"
        assert (await server.post(f"{path}/moves", player, n=3, move="d"))["n"] == 3
    await paced


async def crowd_of(turns, count, ask):
    """Enough callers to hold every one of an address's places, all waiting for their turn."""
    crowd = asyncio.gather(*(ask() for _ in range(count)))
    await until(lambda: turns.waiting == count)
    return crowd


async def test_a_move_over_rest_does_not_wait_for_a_place_behind_paced_requests(
    sqlite_server, playing
):
    server, (race, player, turns) = sqlite_server, playing
    path = f"/races/{race['id']}"
    await server.post(f"{path}/moves", player, n=1, move="d")
    async with turns.slot(f"{BUSY} in play"):
        crowd = await crowd_of(turns, PLACES, lambda: server.get(path))
        assert (await server.post(f"{path}/moves", player, n=2, move="d"))["n"] == 2
        assert turns.waiting == PLACES
    await crowd


async def test_a_player_reconnects_while_their_addresss_spectators_are_paced(
    sqlite_server, playing
):
    server, (race, player, turns) = sqlite_server, playing
    await server.post(f"/races/{race['id']}/moves", player, n=1, move="d")
    async with turns.slot(BUSY):
        crowd = await crowd_of(turns, PLACES, lambda: server.socket(race, None))
        socket = await server.socket(race, player)
        assert (await socket.move(2, "d"))["type"] == "ack"
        assert turns.waiting == PLACES
    await crowd


async def test_an_open_race_loads_for_its_player_while_their_addresss_downloads_are_paced(
    sqlite_server, playing
):
    server, (_, player, turns) = sqlite_server, playing
    race = await server.race([player], open=True)
    await server.post(f"/races/{race['id']}/moves", player, n=1, move="d")
    async with turns.slot(f"{BUSY} costly"):
        socket = await server.socket(race, player)
        assert (await socket.move(2, "d"))["type"] == "ack"


async def test_the_servers_own_opponents_cause_no_pacing(sqlite_server, playing):
    server, (race, player, _) = sqlite_server, playing
    seat_id, _ = await server.db.read(find_seat, race["id"], player.id)
    assert (await server.services.seats.play(seat_id, 1, "d", 0)).status == "playing"
    assert not server.services.writer.is_active


async def test_editing_a_large_race_puts_off_both_of_its_addresss_shares(
    sqlite_server, monkeypatch
):
    server, work_s = sqlite_server, Counter()
    owners = await server.db.write(large_races.add_players, 100, server.clock.now())
    ends_at = server.clock.now() + 1_800_000
    (race_id,) = await server.db.write(large_races.add_running_races, owners, 1, ends_at)
    monkeypatch.setattr(Pacer, "add", lambda _, client, s, **__: work_s.update({client: s}))

    await server.get(f"/races/{race_id}")
    reading_s = work_s.pop(f"{BUSY} in play")
    assert reading_s > 0 == work_s[BUSY]
    await server.post(f"/races/{race_id}/resign", owners[0])
    assert work_s[f"{BUSY} in play"] > work_s[BUSY] == reading_s
