"""The costliest requests that the default limits allow. The clock stands still: it is one burst."""

import asyncio
import contextlib
import json
import socket
import tracemalloc

import pytest

from benchmarks import large_races
from benchmarks.large_races import VARIANT
from rushdeck.features.opponents.service.move_plans import MAX_BOTS_PLANNING_PER_PAYER
from rushdeck.features.replays.service import logs
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.limits import Limits
from rushdeck.protocol import MAX_EVENTS
from tests.support.api import eventually
from tests.support.limits import (
    ABUSER,
    HONEST,
    budget_of,
    coming_from,
    refusal_of,
    until,
)

BURST = Limits().request_burst


@pytest.fixture
def log_reads(monkeypatch):
    """The seats whose logs have been read for a replay or an export."""
    seats, read = [], logs.read_in_steps

    def noting(db, lengths):
        seats.extend(lengths)
        return read(db, lengths)

    monkeypatch.setattr(logs, "read_in_steps", noting)
    return seats


async def longest_race(server, seats):
    owners = await server.db.write(large_races.add_players, seats, server.clock.now())
    return await server.db.write(large_races.add_longest_race, owners, server.clock.now()), owners


def get(server, path, address=ABUSER, who=None, **headers):
    return server.request("GET", path, who, headers=coming_from(address) | headers)


def left(server, address=ABUSER):
    """A burst, less what the address has spent on requests and on their sizes."""
    admission = server.services.admission
    buckets = [limiter.bucket(address) for limiter in (admission.requests, admission.costs)]
    return BURST - round(sum(b.seconds_until(BURST) for b in buckets) * Limits().requests_per_s)


async def raw_get(server, path):
    """A connection that has sent its request, and reads almost nothing."""
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", server.http.base_url.port))
    reader, writer = await asyncio.open_connection(sock=narrow, limit=1024)
    writer.write(f"GET /api/v1{path} HTTP/1.1\r\nX-Forwarded-For: {ABUSER}\r\n\r\n".encode())
    return reader, writer


def busy_with_costly_work(server, address=ABUSER):
    return server.services.admission.costly.queue.slot(address)


async def test_700_replays_that_are_abandoned_are_not_built_and_others_are_served(
    sqlite_server, log_reads
):
    server = sqlite_server
    race_id, _ = await longest_race(server, 1)
    admission, path = server.services.admission, f"/races/{race_id}/replay"
    async with busy_with_costly_work(server):
        writers = [(await raw_get(server, path))[1] for _ in range(700)]
        await until(lambda: left(server) <= BURST - 700 - prices.reading_events(MAX_EVENTS))
        assert (await get(server, "/races", HONEST)).is_success
        await server.sign_up()
        for writer in writers:
            writer.transport.abort()
        assert (await get(server, "/variants", HONEST)).is_success  # By now the server knows.
    async with admission.in_progress(ABUSER, in_play=False):
        await until(lambda: not admission.costly.queue.waiting)
    assert log_reads == []


async def test_a_replay_that_cannot_be_paid_for_is_refused_before_any_work(
    sqlite_server, log_reads
):
    race_id, _ = await longest_race(sqlite_server, 1)
    budget_of(sqlite_server.services, ABUSER).charge(BURST - 10)
    response = await get(sqlite_server, f"/races/{race_id}/replay")
    assert (refusal_of(response), log_reads) == ((429, "rate_limited", 1), [])


async def test_a_player_pays_too_whatever_their_address(sqlite_server):
    race_id, (owner,) = await longest_race(sqlite_server, 1)
    budget_of(sqlite_server.services, "198.51.100.1", owner.player.id).charge(BURST)
    path = f"/races/{race_id}/replay"
    assert refusal_of(await get(sqlite_server, path, HONEST, owner))[0] == 429
    assert (await get(sqlite_server, path, HONEST)).is_success


async def test_a_replay_that_the_client_has_is_neither_read_nor_sent(sqlite_server, log_reads):
    race_id, _ = await longest_race(sqlite_server, 2)
    path = f"/races/{race_id}/replay"
    first = await get(sqlite_server, path)
    assert [len(seat["events"]) for seat in first.json()["seats"]] == [MAX_EVENTS] * 2
    again = await get(sqlite_server, path, **{"If-None-Match": first.headers["ETag"]})
    assert (again.status_code, (await get(sqlite_server, path)).content) == (304, first.content)
    assert len(log_reads) == 2


async def test_identical_work_that_is_waiting_is_done_once_and_never_served_stale(sqlite_server):
    services, runs = sqlite_server.services, []

    async def work():
        runs.append(len(runs))
        await asyncio.sleep(0)
        return runs[-1]

    async with busy_with_costly_work(sqlite_server):
        asked = asyncio.gather(*(budget_of(services, ABUSER).run("key", work) for _ in range(5)))
        await until(lambda: services.admission.costly.queue.waiting == 5)
    assert await asked == [0] * 5
    assert await budget_of(services, ABUSER).run("key", work) == 1


async def test_costly_work_that_waits_too_long_is_given_up(sqlite_server):
    sqlite_server.services.admission.costly.queue.timeout_s = 0.01
    async with busy_with_costly_work(sqlite_server):
        response = await get(sqlite_server, f"/leaderboards/{VARIANT}/fastest")
    assert refusal_of(response) == (503, "unavailable", 2)


async def test_unread_exports_of_the_largest_race_take_little_memory_and_few_run(
    sqlite_server, log_reads
):
    server, most = sqlite_server, Limits().max_downloads_per_address
    _, owners = await longest_race(server, large_races.MAX_SEATS)
    path = f"/players/{owners[0].player.id}/export"
    with contextlib.ExitStack() as stack:
        tracemalloc.start()
        stack.callback(tracemalloc.stop)
        for _ in range(most + 3):
            stack.callback(
                lambda writer: writer.transport.abort(), (await raw_get(server, path))[1]
            )
        await until(lambda: server.services.admission.downloads.waiting == 3 and log_reads)
        await until(lambda: not server.services.admission.costly.queue.waiting)
        assert tracemalloc.get_traced_memory()[1] < most * 2 * 2**20
        async with server.http.stream(
            "GET", f"/api/v1{path}", headers=coming_from(HONEST)
        ) as other:
            assert other.is_success


async def test_a_ghost_costs_the_moves_that_it_will_store(sqlite_server):
    race_id, (owner,) = await longest_race(sqlite_server, 1)
    body = {"variant": VARIANT, "ghost": {"race_id": race_id, "seat": 0}}
    answers = [await sqlite_server.request("POST", "/races", owner, json=body) for _ in range(7)]
    assert [answer.status_code for answer in answers] == [201] * 6 + [429]


async def test_one_addresss_200_hard_bots_do_not_hold_up_anothers(limited):
    server = await limited(request_burst=10**6)
    planned, worker = [], server.services.cpu_worker

    async def start_bot(who, strength, address):
        race = await server.lobby([who], seats=2)
        bot, path = {"strength": strength}, f"/races/{race['id']}"
        await server.request("POST", f"{path}/bots", who, coming_from(address), json=bot)
        await server.post(f"{path}/ready", who)

    async def note_the_order(work, *arguments, client):
        async with worker.queue.slot(client):
            planned.append(arguments[2])
        return []

    worker.call = note_the_order
    async with worker.queue.slot("something else"):
        for guest in await server.guests(10):
            for _ in range(20):
                await start_bot(guest, "hard", ABUSER)
        await start_bot(await server.sign_up(), "easy", HONEST)
        await server.run_jobs()
        await until(lambda: worker.queue.waiting == MAX_BOTS_PLANNING_PER_PAYER + 1)
    await until(lambda: len(planned) >= 2)
    assert "easy" in planned[:2]

    async def the_rest_get_their_turn():
        await server.pass_time(2)
        return len(planned) >= 201

    await eventually(the_rest_get_their_turn)


async def test_bots_are_paid_for_in_a_rematch_too(sqlite_server):
    server = sqlite_server
    (host,) = await server.guests(1)
    path = f"/races/{(await server.lobby([host], seats=3, time_limit_s=10))['id']}"
    for _ in range(2):
        await server.request("POST", f"{path}/bots", host, coming_from(ABUSER), json={})
    assert left(server) == BURST - 2 * (1 + prices.BOT)
    await server.post(f"{path}/ready", host)
    await server.pass_time(10)
    assert (await server.request("POST", f"{path}/rematch", host, coming_from(HONEST))).is_success
    assert left(server, HONEST) == BURST - 1 - 2 * prices.BOT


async def test_a_page_of_full_lobbies_is_charged_by_its_seats_and_sent_whole(server):
    owners = await server.db.write(large_races.add_players, 100, server.clock.now())
    await server.db.write(large_races.add_lobbies, owners, 21, server.clock.now())
    page = json.loads((await get(server, "/races?limit=20")).content)
    assert [len(race["seats"]) for race in page["races"]] == [100] * 20
    assert left(server) == BURST - 1 - 40
    assert len((await server.get("/races", cursor=page["next"]))["races"]) == 1


async def test_one_address_cannot_fill_the_queue_of_analyses(limited, stalled_disk):
    server = await limited(max_queued_analyses=4)
    (player,) = await server.guests(1)
    first, second = [f"/races/{(await server.race([player]))['id']}" for _ in range(2)]
    for race in (first, second):
        await server.post(f"{race}/resign", player)
    with stalled_disk(server):
        assert (await get(server, f"{first}/analysis")).is_success
        assert refusal_of(await get(server, f"{second}/analysis")) == (429, "rate_limited", 5)
        assert (await get(server, f"{second}/analysis", HONEST)).is_success


async def test_one_addresss_waiting_writes_make_no_overload(limited, stalled_disk):
    server = await limited(max_backlog=20)
    with stalled_disk(server):
        signing_up = asyncio.gather(*(server.sign_up() for _ in range(50)))
        await until(lambda: left(server, "127.0.0.1") == BURST - 50)
        assert (await get(server, "/races", HONEST)).is_success
    await signing_up


async def test_a_debt_from_long_replays_stops_no_running_game(sqlite_server):
    server, here = sqlite_server, coming_from(ABUSER)
    (player,) = await server.guests(1)
    race = await server.race([player])
    budget_of(server.services, ABUSER, player.id).charge(10 * BURST)
    assert refusal_of(await get(server, f"/leaderboards/{VARIANT}/fastest"))[0] == 429
    assert (await get(server, f"/races/{race['id']}/board", who=player)).is_success
    await (await server.socket(race, player, additional_headers=here)).play(["d"])


async def test_a_long_answer_of_a_flat_route_costs_more(sqlite_server):
    server = sqlite_server
    owners = await server.db.write(large_races.add_players, 100, server.clock.now())
    ends_at = server.clock.now() + 60_000
    (race_id,) = await server.db.write(large_races.add_running_races, owners, 1, ends_at)
    size = len((await get(server, f"/races/{race_id}")).content)
    assert left(server) == BURST - 1 - prices.sending(size) < BURST - 1
