"""What a read-only token may ask for is in the authorisation table. This is the rest."""

import re
from hashlib import sha256

from sqlalchemy import select

from rushdeck.app.route_table import OPERATIONS
from rushdeck.client import Client
from rushdeck.features.players.tables import tokens
from rushdeck.features.races.store.read import load_race
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.transport.routing import PREFIX
from rushdeck.protocol import Moved
from tests.support.api import eventually
from tests.support.competition import DAILY, VARIANT, stock
from tests.support.limits import turned_away
from tests.support.moderation import new_moderator
from tests.support.scenes import read_token


async def test_an_older_release_cannot_find_a_read_only_token(server):
    """It looks a token up by its bare SHA-256, and would take any that it found for a full one."""
    ada = await server.sign_up()
    reader = await read_token(server, ada)
    stored = await server.db.read(lambda conn: conn.scalars(select(tokens.c.hash)).all())
    digests = [sha256(who.token.encode()).hexdigest() for who in (ada, reader)]
    assert [digest in stored for digest in digests] == [True, False]

    reader.token = reader.token.replace("rd_read_", "rd_")
    assert await server.refused("GET", "/me", reader) == (401, "unauthorized")


async def test_a_moderators_opens_none_of_the_console(sqlite_server):
    moderator = await new_moderator(sqlite_server)
    reader = await read_token(sqlite_server, moderator)
    await sqlite_server.get("/moderation/log", moderator)
    for operation in (o for o in OPERATIONS if o.for_moderators):
        path = re.sub(r"{\w+}", "0", operation.path.removeprefix(PREFIX))
        assert await sqlite_server.refused(operation.method, path, reader) == (403, "forbidden")


async def test_its_socket_follows_the_players_board_and_leaves_the_seat_alone(server):
    ada, bo = await server.guests(2)
    race = await server.race([ada, bo])
    playing, rival = await server.socket(race, ada), await server.socket(race, bo)
    (first,) = await playing.play(["d"])
    overlay = await server.socket(race, await read_token(server, ada))
    assert [overlay.state[key] for key in ("seat", "n", "board")] == [0, 1, first["board"]]

    acks = await playing.play(["d", "d"], first=2)
    await rival.play(["d"])
    seen = [(e["seat"], e["n"], e.get("board")) for e in await overlay.events(3)]
    assert sorted(seen) == [(0, 2, acks[0]["board"]), (0, 3, acks[1]["board"]), (1, 1, None)]
    assert not any("board" in event or "move" in event for event in await rival.events(3))


async def test_the_python_client_follows_the_board_with_it(sqlite_server):
    server, ada = sqlite_server, await sqlite_server.sign_up()
    reader, race = await read_token(server, ada), await server.race([ada])
    async with Client(server.url, reader.token) as client, client.connect(race["id"]) as live:
        ack = await server.post(f"/races/{race['id']}/moves", ada, n=1, move="d")
        async for message in live:
            if isinstance(message, Moved):
                break
        assert (live.n, live.board.waste) == (1, ack["board"]["waste"])


async def test_its_socket_is_sent_the_board_at_the_start(server):
    ada, bo = await server.guests(2)
    race = await server.lobby([bo], seats=2)
    overlay = await server.socket(race, await read_token(server, ada))
    assert overlay.state["seat"] is None
    await server.post(f"/races/{race['id']}/join", ada)
    for player in (ada, bo):
        await server.post(f"/races/{race['id']}/ready", player)
    state = await overlay.next("state", where=lambda state: state["board"])
    assert state["board"] == (await server.get(f"/races/{race['id']}/board", ada))["board"]


async def test_it_sees_no_ranked_deal_before_its_player_has(server):
    """A player who was never sent the deal may be allowed another go at it."""
    await stock(server)
    ada = await server.sign_up()
    reader, race = await read_token(server, ada), await server.post(f"{DAILY}/today/attempt", ada)
    await server.pass_time(race["countdown_s"])
    overlay, board = await server.socket(race, reader), f"/races/{race['id']}/board"
    assert (overlay.state["race"]["status"], overlay.state["board"]) == ("running", None)
    assert (await server.get(board, reader))["board"] is None
    assert (await server.db.read(load_race, race["id"])).seats[0].awaits_board

    dealt = await server.get(board, ada)
    assert (await overlay.next("state"))["board"] == dealt["board"]
    assert await server.get(board, reader) == dealt


async def test_it_does_not_keep_its_players_place_or_put_them_online(server):
    await stock(server)
    ada = await server.sign_up()
    reader = await read_token(server, ada)
    search = await server.post("/matchmaking", ada, variant=VARIANT)
    inbox, _ = await server.inbox(reader), await server.socket(search, reader)
    assert [race["race_id"] for race in inbox.state["races"]] == [search["id"]]
    for _ in range(12):
        await server.get(f"/races/{search['id']}/board", reader)
        await server.pass_time(5)
        race = await server.get(f"/races/{search['id']}", reader)
        if race["status"] == "cancelled":
            break
        assert not race["seats"][0]["connected"]
    assert race["status"] == "cancelled"
    assert not (await server.get(f"/players/{ada.id}"))["online"]


async def test_it_does_not_keep_a_rival_from_claiming(server):
    ada, bo = await server.guests(2)
    reader, race = await read_token(server, ada), await server.race([ada, bo])
    path = f"/races/{race['id']}"
    await server.post(f"{path}/resign", bo)
    await server.socket(race, reader)
    for seconds in (1, 60, 60):
        await server.get(path, reader)
        await server.get(f"{path}/board", reader)
        await server.pass_time(seconds)
    assert (await server.post(f"{path}/claim", bo))["status"] == "finished"


async def test_a_socket_that_changes_to_it_gives_up_the_seat(sqlite_server):
    server, ada = sqlite_server, await sqlite_server.sign_up()
    race = await server.race([ada])
    socket = await server.socket(race, ada)

    async def connected_is(wanted):
        await server.pass_time(1)
        return (await server.get(f"/races/{race['id']}"))["seats"][0]["connected"] == wanted

    await eventually(lambda: connected_is(True))
    await socket.hello(await read_token(server, ada))
    await socket.hello()
    await socket.send("move", n=1, move="d")
    assert (await socket.next("error", "ack"))["code"] == "forbidden"
    await eventually(lambda: connected_is(False))
    await socket.hello(ada)
    await socket.play(["d"])


async def test_it_uses_up_none_of_its_players_sockets_and_can_be_revoked(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(max_sockets_per_player=1))
    ada = await server.sign_up()
    reader, race = await read_token(server, ada), await server.race([ada])
    overlay, another = await server.socket(race, reader), await server.connect(race)
    await another.send("hello", token=reader.token)
    assert await turned_away(another) == ("rate_limited", 4429)
    playing = await server.socket(race, ada)

    (listed,) = [t for t in (await server.get("/me/tokens", ada))["tokens"] if t["scope"] == "read"]
    await server.request("DELETE", f"/me/tokens/{listed['id']}", ada)
    await server.pass_time(1)
    assert await turned_away(overlay) == ("unauthorized", 4401)
    await playing.play(["d"])


async def test_new_tokens_are_limited_and_never_push_out_the_callers(sqlite_server):
    server, ada = sqlite_server, await sqlite_server.sign_up()
    server.clock.advance(1)
    for _ in range(60):
        await server.post("/me/tokens", ada)
    assert await server.refused("POST", "/me/tokens", ada, json={}) == (429, "rate_limited")
    assert len((await server.get("/me/tokens", ada))["tokens"]) == 50
