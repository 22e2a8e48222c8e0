import asyncio

import pytest

from rushdeck.infra.runtime.limits import Limits
from tests.support.server import on_both_socket_paths
from tests.support.vectors import line_ending_in

pytestmark = on_both_socket_paths

SEED, LINE = line_ending_in("won")


@pytest.fixture
async def seat(server):
    """A practice race on a deal that LINE wins, its player and their socket."""
    ada = await server.sign_up()
    race = await server.race([ada], seed=SEED, time_limit_s=60)
    return race, ada, await server.socket(race, ada)


async def logged(server, race, who):
    await server.post(f"/races/{race['id']}/resign", who)
    replay = await server.get(f"/races/{race['id']}/replay")
    return [event["move"] for event in replay["seats"][0]["events"]]


async def test_eight_first_moves_at_once_get_eight_acks(server):
    players = await server.guests(8)
    race = await server.race(players)
    sockets = [await server.socket(race, player) for player in players]
    acks = await asyncio.gather(*(socket.move(1, "d") for socket in sockets))
    assert [(ack["type"], ack["board"]) for ack in acks] == [("ack", acks[0]["board"])] * 8


async def test_a_move_is_stamped_by_the_server_and_logged_in_its_plain_form(server, seat):
    race, ada, socket = seat
    server.clock.advance(2.5)
    first = await socket.move(1, " D ")
    server.clock.advance(-1)
    second = await socket.move(2, "d")
    assert (first["move"], first["at_ms"], second["at_ms"]) == ("d", 2500, 2500)
    assert await logged(server, race, ada) == ["d", "d", "resign"]


async def test_a_move_whose_ack_was_lost_is_stored_once_when_resent(server, seat):
    race, ada, socket = seat
    first = await socket.move(1, "d")
    socket.drop()
    server.clock.advance(5)
    again = await server.socket(race, ada)
    assert (again.state["n"], again.state["board"]) == (1, first["board"])
    assert await again.move(1, "D") == first
    assert await logged(server, race, ada) == ["d", "resign"]
    assert await again.move(1, "d") == first


async def test_a_move_for_an_older_position_gets_the_true_board_and_play_goes_on(seat):
    _, _, socket = seat
    acks = await socket.play(["d", "d"])
    stale = await socket.move(2, "w>f")
    assert (stale["code"], stale["state_n"]) == ("out_of_sequence", 2)
    assert stale["board"] == acks[1]["board"]
    await socket.hello()
    assert (await socket.move(3, "d"))["type"] == "ack"


async def test_no_move_lands_behind_a_rejected_one(seat):
    _, _, socket = seat
    for n, move in [(1, "d"), (2, "r"), (3, "d"), (2, "d"), (2, "u"), (3, "d"), (1, "d"), (3, "d")]:
        await socket.send("move", n=n, move=move)
    answers = [await socket.next("ack", "rejected") for _ in range(8)]
    assert [(answer["n"], answer.get("code")) for answer in answers] == [
        (1, None),
        (2, "illegal_move"),
        (3, "out_of_sequence"),
        (2, None),
        (2, "out_of_sequence"),
        (3, "out_of_sequence"),
        (1, None),
        (3, None),
    ]


async def test_a_rejection_is_the_first_reason_that_fits(server):
    ada = await server.sign_up()
    race = await server.race([ada], countdown_s=1)
    socket = await server.socket(race, ada)

    async def codes():
        tries = [(9, "?"), (8, "r"), (1, "r")]
        return [(await socket.move(n, move))["code"] for n, move in tries]

    assert await codes() == ["malformed_move", "not_started", "not_started"]
    await server.pass_time(1)
    assert await codes() == ["malformed_move", "out_of_sequence", "illegal_move"]
    await socket.send("resign")
    assert await codes() == ["malformed_move", "game_over", "game_over"]


async def test_500_unanswered_moves_are_all_acked_and_count_before_a_resignation(server, seat):
    race, ada, socket = seat
    undoable = next(move for move in socket.state["board"]["legal"] if move != "d")
    moves = [undoable, "u"] * 250
    for n, move in enumerate(moves, 1):
        await socket.send("move", n=n, move=move)
    await socket.send("resign")
    assert [(await socket.next("ack"))["n"] for _ in moves] == list(range(1, 501))
    assert await logged(server, race, ada) == [*moves, "resign"]


async def test_rest_and_the_socket_play_one_game(server, seat):
    race, ada, socket = seat
    path = f"/races/{race['id']}"
    ack = await server.post(f"{path}/moves", ada, n=1, move="d")
    assert await socket.move(1, "d") == ack
    second = await socket.move(2, "d")
    assert await server.get(f"{path}/board", ada) == {"n": 2, "board": second["board"]}
    for n, move, refusal in [
        (3, "r", (422, "illegal_move")),
        (3, "?", (400, "malformed_move")),
        (4, "d", (409, "out_of_sequence")),
    ]:
        body = {"n": n, "move": move}
        assert await server.refused("POST", f"{path}/moves", ada, json=body) == refusal


async def test_a_stale_cache_is_checked_before_it_is_believed(
    server, seat, start_server, database_url
):
    race, ada, socket = seat
    elsewhere = await start_server(database_url)
    await elsewhere.post(f"/races/{race['id']}/moves", ada, n=1, move="d")
    assert (await socket.move(2, "d"))["type"] == "ack"

    true = await elsewhere.post(f"/races/{race['id']}/moves", ada, n=3, move="d")
    other = next(move for move in socket.seen[-1]["board"]["legal"] if move != "d")
    await socket.send("move", n=3, move=other)
    await socket.send("move", n=4, move="d")
    for n in (3, 4):
        answer = await socket.next("ack", "rejected")
        assert (answer["n"], answer["code"], answer["board"]) == (
            n,
            "out_of_sequence",
            true["board"],
        )


async def test_the_deadline_ends_the_game_at_the_limit_and_keeps_the_cards(server, seat):
    race, _, socket = seat
    await server.pass_time(59.999)
    last = (await socket.play(LINE[:60]))[-1]
    server.clock.advance(0.001)
    assert (await socket.move(61, LINE[60]))["code"] == "game_over"
    await server.pass_time(20)
    (result,) = (await socket.race_becomes("finished"))["seats"]
    assert (result["status"], result["time_ms"]) == ("timed_out", 59_999)
    assert result["foundation"] == sum(last["board"]["foundations"]) > 0
    replay = await server.get(f"/races/{race['id']}/replay")
    assert replay["seats"][0]["events"][-1] == {"n": 61, "at_ms": 60_000, "move": "timeout"}


async def test_a_game_with_no_move_left_is_lost(server):
    (seed, line), ada = line_ending_in("lost"), await server.sign_up()
    socket = await server.socket(await server.race([ada], seed=seed), ada)
    last = (await socket.play(line))[-1]
    assert (last["status"], last["board"]["legal"]) == ("lost", [])
    assert (await socket.move(len(line) + 1, "u"))["code"] == "game_over"
    assert (await socket.race_becomes("finished"))["seats"][0]["status"] == "lost"


async def test_the_5000th_event_ends_the_game(database_url, start_server):
    server = await start_server(database_url, limits=Limits().without_rates())
    ada = await server.sign_up()
    socket = await server.socket(await server.race([ada], seed=SEED), ada)
    undoable = next(move for move in socket.state["board"]["legal"] if move != "d")
    for first in range(1, 5000, 500):
        acks = await socket.play([undoable, "u"] * 250, first)
    assert [ack["status"] for ack in acks[-2:]] == ["playing", "timed_out"]
    assert (await socket.race_becomes("finished"))["seats"][0]["n"] == 5000


async def test_players_who_tie_share_a_rank(server):
    players = await server.guests(3)
    race = await server.race(players, seed=SEED)
    for player, wait_s in zip(players, (1, 0, 1), strict=True):
        server.clock.advance(wait_s)
        await (await server.socket(race, player)).play(LINE)
    assert [s["rank"] for s in (await server.get(f"/races/{race['id']}"))["seats"]] == [1, 1, 3]


@pytest.mark.parametrize(("down_s", "outage"), [(30, False), (31, True)])
async def test_the_clock_runs_through_downtime_and_a_long_one_is_noted(
    server, seat, down_s, outage
):
    race, _, socket = seat
    server.clock.advance(down_s)
    await server.run_jobs()
    assert (await socket.move(1, "d"))["at_ms"] == down_s * 1000
    assert (await server.get(f"/races/{race['id']}"))["outage"] == outage
