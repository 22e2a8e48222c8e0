"""The costliest requests that the default limits allow. The clock stands still: it is one burst."""

import asyncio
import contextlib
import json
import socket
import tracemalloc
import weakref
from collections import Counter

import pytest

from benchmarks import large_races
from benchmarks.large_races import VARIANT
from rushdeck.features.live.service import throttle
from rushdeck.features.live.service.race_feed import RaceFeed
from rushdeck.features.opponents.service.move_plans import MAX_BOTS_PLANNING_PER_PAYER
from rushdeck.features.replays.service import logs
from rushdeck.infra.runtime import prices, rate_limits
from rushdeck.infra.runtime.limits import Limits
from rushdeck.protocol import MAX_EVENTS
from tests.support.api import PATIENCE_S, eventually
from tests.support.limits import budget_of, coming_from, refusal_of, turned_away, until
from tests.support.server import on_both_socket_paths

ABUSER, HONEST = "203.0.113.1", "203.0.113.2"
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


async def test_a_debt_from_long_replays_stops_no_running_game(sqlite_server):
    server, here = sqlite_server, coming_from(ABUSER)
    (player,) = await server.guests(1)
    race = await server.race([player])
    budget_of(server.services, ABUSER, player.id).charge(10 * BURST)
    assert refusal_of(await get(server, f"/leaderboards/{VARIANT}/fastest"))[0] == 429
    assert (await get(server, f"/races/{race['id']}/board", who=player)).is_success
    await (await server.socket(race, player, additional_headers=here)).play(["d"])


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


async def test_a_long_answer_of_a_flat_route_costs_more(sqlite_server):
    server = sqlite_server
    owners = await server.db.write(large_races.add_players, 100, server.clock.now())
    ends_at = server.clock.now() + 60_000
    (race_id,) = await server.db.write(large_races.add_running_races, owners, 1, ends_at)
    size = len((await get(server, f"/races/{race_id}")).content)
    assert left(server) == BURST - 1 - prices.sending(size) < BURST - 1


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


async def test_changes_beyond_a_races_rate_are_sent_as_one_and_a_start_at_once(
    sqlite_server, monkeypatch
):
    server = sqlite_server
    host, *guests = await server.guests(4)
    lobby = await server.lobby([host], seats=4)
    spectator, path = await server.socket(lobby), f"/races/{lobby['id']}"
    monkeypatch.setattr(throttle, "BYTES_PER_S", 1)
    for guest in guests:
        await server.post(f"{path}/join", guest)
        await server.post(f"{path}/ready", guest)
    await server.post(f"{path}/ready", host)
    await spectator.race_becomes("running")
    races = [message["race"] for message in spectator.seen if message["type"] == "race"]
    assert [race["status"] for race in races] == ["waiting", "running"]


async def test_a_throttled_broadcast_is_made_later():
    sent = asyncio.Queue()
    over_the_burst = int(throttle.BYTES_PER_S * (throttle.BURST_S + 0.05))
    rate = throttle.Throttle()
    for is_urgent in (True, False):
        rate.send(lambda enough: sent.put_nowait("race") or over_the_burst, is_urgent=is_urgent)
    assert sent.qsize() == 1
    assert [await asyncio.wait_for(sent.get(), PATIENCE_S) for _ in range(2)] == ["race"] * 2


async def test_a_feed_that_nobody_holds_is_freed_without_a_collection(sqlite_server):
    feeds = sqlite_server.services.feeds
    feed = weakref.ref(feeds.hold("race"))
    feeds.release(feed())
    assert feed() is None


async def test_a_large_broadcast_goes_in_parts_and_reaches_everybody(sqlite_server, monkeypatch):
    server, parts, send_race = sqlite_server, [], RaceFeed._send_race

    def noting(feed, enough):
        parts.append(send_race(feed, enough))
        return parts[-1]

    monkeypatch.setattr(RaceFeed, "_send_race", noting)
    monkeypatch.setattr(throttle, "BYTES_PER_PART", 1)
    host, guest = await server.guests(2)
    lobby = await server.lobby([host], seats=3)
    spectators = [await server.socket(lobby) for _ in range(3)]
    await server.post(f"/races/{lobby['id']}/join", guest)
    for spectator in spectators:
        assert len((await spectator.next("race"))["race"]["seats"]) == 2
    assert len([size for size in parts if size]) == 3
