import asyncio
import socket as sockets

from rushdeck.infra.runtime.limits import Limits
from tests.support.api import eventually
from tests.support.server import on_both_socket_paths
from tests.support.vectors import line_ending_in

pytestmark = on_both_socket_paths

SEED, LINE = line_ending_in("won")


async def test_rivals_get_progress_and_no_more_even_after_their_own_game(server):
    ada, bo = await server.guests(2)
    race = await server.race([ada, bo], seed=SEED)
    player, rival = await server.socket(race, ada), await server.socket(race, bo)
    await rival.send("resign")
    server.clock.advance(1)
    await player.move(1, "d")
    progress = {"seat": 0, "n": 1, "at_ms": 1000, "foundation": 0, "status": "playing"}
    assert await rival.events(1) == [progress]
    assert [(e["seat"], e["status"]) for e in await player.events(1)] == [(1, "resigned")]
    for path in ("replay", "replay/0/1", "replay/1/0"):
        assert await server.refused("GET", f"/races/{race['id']}/{path}", bo) == (403, "sealed")
    assert SEED not in str(rival.seen)


async def test_a_spectator_who_joins_while_moves_flow_gets_each_event_once(server):
    players = await server.guests(3)
    race = await server.race(players, seed=SEED)

    async def play(player):
        socket = await server.socket(race, player)
        for n, move in enumerate(LINE[:60], 1):
            await socket.move(n, move)

    playing, spectators = asyncio.gather(*map(play, players)), []
    while not playing.done() and len(spectators) < 40:
        spectators.append(await server.socket(race))
    await playing
    for player in players:
        await server.post(f"/races/{race['id']}/resign", player)

    began = [[seat["n"] for seat in s.state["race"]["seats"]] for s in spectators]
    assert any(0 < n < 60 for numbers in began for n in numbers)
    for spectator, numbers in zip(spectators, began, strict=True):
        await spectator.race_becomes("finished")
        events = await spectator.events(0)
        for seat, n in enumerate(numbers):
            assert [e["n"] for e in events if e["seat"] == seat] == list(range(n + 1, 62))


async def test_an_open_race_shows_every_board_and_move(server):
    ada, bo = await server.guests(2)
    race = await server.race([ada, bo], open=True)
    player = await server.socket(race, ada)
    dealt, first = player.state["board"], await player.move(1, "d")
    await player.raw.close()
    spectator = await server.socket(race)
    assert spectator.state["boards"] == [
        {"seat": 0, "n": 1, "board": first["board"]},
        {"seat": 1, "n": 0, "board": dealt},
    ]
    second = await server.post(f"/races/{race['id']}/moves", ada, n=2, move="d")
    (event,) = await spectator.events(1)
    assert (event["move"], event["board"]) == ("d", second["board"])
    assert spectator.state["race"]["seed"] is None


async def test_a_reload_gives_the_same_board_score_and_deadline(server):
    ada = await server.sign_up()
    race = await server.race([ada], seed=SEED)
    before = await server.socket(race, ada)
    last = (await before.play(LINE[:60]))[-1]
    await before.raw.close()
    await server.pass_time(100)
    state = (await server.socket(race, ada)).state
    assert (state["n"], state["board"], state["now"]) == (60, last["board"], "2026-03-10T12:01:40Z")
    assert state["race"]["seats"][0]["foundation"] == sum(last["board"]["foundations"])
    assert state["race"]["ends_at"] == race["ends_at"]


async def test_a_new_socket_takes_over_from_one_that_still_looks_open(server):
    ada = await server.sign_up()
    race = await server.race([ada])
    old = await server.socket(race, ada)
    new = await server.socket(race, ada)
    assert await old.close_code() == 4409
    assert (await new.move(1, "d"))["type"] == "ack"


async def test_of_sockets_that_claim_a_seat_at_once_one_is_left(server):
    ada = await server.sign_up()
    race = await server.race([ada])
    claimants = [await server.connect(race) for _ in range(5)]
    for claimant in claimants:
        await claimant.send("hello", token=ada.token)

    async def left_open():
        still = [claimant for claimant in claimants if claimant.raw.close_code is None]
        return len(still) <= 1 and still

    (winner,) = await eventually(left_open)
    assert (await winner.move(1, "d"))["type"] == "ack"


async def test_a_client_that_stops_reading_is_dropped_and_others_play_on(sqlite_url, start_server):
    limits = Limits(max_outbox_bytes=200_000).without_rates()
    server = await start_server(sqlite_url, limits=limits)
    players = await server.guests(4)
    race = await server.race(players, seed=SEED, open=True)
    narrow = sockets.socket()
    narrow.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", int(server.url.rpartition(":")[2])))
    stalled = await server.socket(race, sock=narrow, max_size=None)
    stalled.raw.transport.pause_reading()

    for player in players:
        socket = await server.socket(race, player)
        undoable = next(move for move in socket.state["board"]["legal"] if move != "d")
        for first in range(1, 4900, 100):
            await socket.play([undoable, "u"] * 50, first)
            if len(server.services.sessions) == 1:
                stalled.raw.transport.resume_reading()
                assert await stalled.close_code() == 4410
                assert (await socket.move(first + 100, "d"))["type"] == "ack"
                return
        await socket.raw.close()
    raise AssertionError("The stalled reader was never dropped.")
