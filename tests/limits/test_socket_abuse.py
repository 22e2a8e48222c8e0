"""The costliest use of sockets that the limits allow. The clock stands still: it is one burst."""

import asyncio
from collections import Counter

from benchmarks import large_races
from rushdeck.infra.runtime import rate_limits
from rushdeck.infra.runtime.limits import Limits
from tests.support.limits import (
    ABUSER,
    HONEST,
    budget_of,
    coming_from,
    turned_away,
    until,
)
from tests.support.server import on_both_socket_paths

BURST = Limits().request_burst


async def test_hellos_on_a_full_open_race_are_charged_by_its_size(limited):
    server = await limited(request_burst=100)
    owners = await server.db.write(large_races.add_players, 100, server.clock.now())
    ends_at = server.clock.now() + 60_000
    (race_id,) = await server.db.write(large_races.add_running_races, owners, 1, ends_at)
    greeting = await server.connect({"id": race_id}, additional_headers=coming_from(ABUSER))
    for _ in range(100):
        await greeting.send("hello")
    assert await turned_away(greeting) == ("rate_limited", 4429)
    assert Counter(message["type"] for message in greeting.seen)["state"] == 10
    other = await server.socket({"id": race_id}, additional_headers=coming_from(HONEST))
    assert len(other.state["boards"]) == 100


@on_both_socket_paths
async def test_an_addresss_sockets_share_a_rate_of_messages(limited):
    server = await limited(message_burst_per_address=12)
    players = await server.guests(3)
    race = await server.race(players)
    first, second, elsewhere = [
        await server.socket(race, player, additional_headers=coming_from(address))
        for player, address in zip(players, (ABUSER, ABUSER, HONEST), strict=True)
    ]
    await first.play(["d", "d"])
    assert (await second.move(1, "d"))["code"] == "rate_limited"
    await elsewhere.play(["d", "d"])


async def test_whoever_pays_to_load_a_large_open_race_gets_its_state(limited):
    server = await limited(request_burst=40)
    players = await server.guests(12)
    race = await server.race(players, seed="shuffle", open=True)
    playing = await server.socket(race, players[0])
    await playing.play(["t0>t8", "u"] * 250)
    playing.drop()
    await until(lambda: not server.services.feeds)
    budget_of(server.services, ABUSER).charge(1000)
    in_debt, solvent = [
        await server.connect(race, additional_headers=coming_from(address))
        for address in (ABUSER, HONEST)
    ]
    await asyncio.gather(solvent.send("hello"), in_debt.send("hello"))
    assert await turned_away(in_debt) == ("rate_limited", 4429)
    assert (await solvent.next("state"))["boards"][0]["n"] == 500


async def test_ready_on_a_socket_is_charged_as_it_is_over_rest(sqlite_server):
    (host,) = await sqlite_server.guests(1)
    lobby = await sqlite_server.lobby([host], seats=2)
    socket = await sqlite_server.socket(lobby, host, additional_headers=coming_from(ABUSER))
    sqlite_server.services.admission.requests.charge(ABUSER, BURST)
    await socket.send("ready")
    assert (await socket.next("error"))["code"] == "rate_limited"


async def test_an_addresss_sockets_share_an_allowance_for_going_over(limited, monkeypatch):
    monkeypatch.setattr(rate_limits, "MAX_OVER_RATE_PER_ADDRESS", 3)
    server = await limited(message_burst=5)
    race = await server.lobby(await server.guests(1), seats=2)
    first, second = [await server.socket(race) for _ in range(2)]
    for _ in range(3):
        await first.send("hello")
        assert (await first.next("error"))["code"] == "rate_limited"
    await second.send("hello")
    assert await turned_away(second) == ("rate_limited", 4429)


async def test_an_addresss_unread_sockets_share_their_outboxes(limited):
    each = Limits().max_outbox_bytes
    server = await limited(max_outbox_bytes_per_address=each)
    race = await server.lobby(await server.guests(1), seats=2)
    sockets = [
        await server.socket(race, additional_headers=coming_from(address))
        for address in (ABUSER, ABUSER, ABUSER, HONEST)
    ]
    for unread in sockets:
        unread.raw.transport.pause_reading()
    sessions = list(server.services.feeds.hold(race["id"]).watchers)
    while not all(s.has_ended for s in sessions):
        for session in sessions:
            session.send(b" " * 10_000)
    *shared, alone = [s.wire._transport.get_write_buffer_size() for s in sessions]
    assert sum(shared) < each + 40_000 > alone > each
    for unread in sockets:
        unread.drop()
