"""Each gets its documented error, changes nothing and disturbs nobody else."""

import pytest

from tests.support.api import Guest
from tests.support.server import on_both_socket_paths

NO_RACE = "a" * 20
GAME = b'"variant": "thieves-rush"'
BAD_BODIES = [
    ("/players", b"", 400, "bad_request", "name"),
    ("/players", b'{"name": "Ada"', 400, "bad_request", "truncated"),
    ("/players", b"name=Ada", 400, "bad_request", "malformed"),
    ("/players", b"[]", 400, "bad_request", "object"),
    ("/players", b'{"name": 7}', 400, "bad_request", "name: Expected `str`"),
    ("/players", b'{"name": "\xff\xfe"}', 400, "bad_request", "UTF-8"),
    ("/players", b'{"name": "\\ud800x"}', 400, "bad_request", "JSON"),
    ("/players", b'{"name": "a\\u0000b"}', 400, "bad_name", "U+0000"),
    ("/players", b'{"name": "EASY  bot"}', 400, "bad_name", "server's bots"),
    ("/races", b'{%b, "day": "2026-03-10"}' % GAME, 403, "sealed", "still sealed"),
    ("/players", b'{"x": ' + b"[" * 5000, 400, "bad_request", "nested"),
    ("/players", b'{"name": "' + b"x" * 20_000 + b'"}', 413, "too_large", "16384"),
    ("/races", b'{"variant": "spider"}', 400, "unknown_variant", "thieves-rush"),
    ("/races", b'{"variant": "\\u0000"}', 400, "unknown_variant", "thieves-rush"),
    ("/races", b'{%b, "seats": 0}' % GAME, 400, "bad_request", "seats"),
    ("/races", b'{%b, "seats": 101}' % GAME, 400, "bad_request", "100"),
    ("/races", b'{%b, "seats": 2.5}' % GAME, 400, "bad_request", "seats"),
    ("/races", b'{%b, "seats": %b}' % (GAME, b"9" * 30), 400, "bad_request", "seats"),
    ("/races", b'{%b, "time_limit_s": 9}' % GAME, 400, "bad_request", "time_limit_s"),
    ("/races", b'{%b, "countdown_s": 31}' % GAME, 400, "bad_request", "countdown_s"),
    ("/races", b'{%b, "seed": ""}' % GAME, 400, "bad_seed", "1 to 64"),
    ("/races", b'{%b, "seed": "a\\n"}' % GAME, 400, "bad_seed", "printable"),
    ("/races", b'{%b, "seed": "a", "difficulty": "easy"}' % GAME, 400, "bad_request", "one of"),
    ("/races", b'{%b, "difficulty": "expert"}' % GAME, 400, "bad_request", "easy, hard, medium"),
    ("/races", b'{%b, "day": "2026-02-30"}' % GAME, 400, "bad_request", "day"),
    ("/races", b'{%b, "ghost": {"race_id": "\\u0000"}}' % GAME, 404, "not_found", "race"),
]
BAD_FRAMES = [
    "",
    "{",
    "[]",
    "{}",
    '{"type": "dance"}',
    '{"type": "hello", "token": 7}',
    '{"type": "move", "n": 1}',
    '{"type": "move", "n": "1", "move": "d"}',
    '{"type": "move", "n": 0, "move": "d"}',
    '{"type": "move", "n": 1' + "0" * 30 + ', "move": "d"}',
    '{"type": "move", "n": 1, "move": "d", "x": ' + "[" * 2000,
    b'{"type": "move", "n": 1, "move": "d"}',
]


async def test_a_bad_body_is_told_its_cause(server):
    ada = await server.sign_up()
    for path, body, status, code, cause in BAD_BODIES:
        response = await server.request("POST", path, ada, content=body)
        error = response.json()["error"]
        assert (response.status_code, error["code"]) == (status, code), body[:80]
        assert cause in error["message"]
    assert (await server.get(f"/players/{ada.id}/races", ada))["races"] == []


async def test_a_body_may_have_a_byte_order_mark_and_unknown_fields(sqlite_server):
    body = '\ufeff{\r\n "colour": "red",\r\n "name": "Ada"\r\n}\r\n'.encode()
    assert (await sqlite_server.request("POST", "/players", content=body)).status_code == 201


async def test_a_bad_path_or_query_gets_a_json_error(server):
    for method, path, refusal in [
        ("GET", "/nowhere", (404, "not_found")),
        ("DELETE", "/races", (405, "method_not_allowed")),
        ("GET", f"/races/{NO_RACE}", (404, "not_found")),
        ("GET", "/races/%00", (404, "not_found")),
        ("GET", f"/races/{NO_RACE}%0A/replay", (404, "not_found")),
        ("GET", "/races?limit=201", (400, "bad_request")),
        ("GET", "/races?status=over", (400, "bad_request")),
        ("GET", "/races?cursor=%00%FF", (400, "bad_cursor")),
        ("GET", "/races?cursor=WzEsIlx1MDAwMCJd", (400, "bad_cursor")),
    ]:
        assert await server.refused(method, path) == refusal, path


@pytest.mark.parametrize("header", [None, "Bearer", "Bearer wrong", "Basic YTpi", b"Bearer \xff"])
async def test_a_bad_token_is_refused(sqlite_server, header):
    headers = {"Authorization": header} if header else {}
    refusal = await sqlite_server.refused("POST", f"/races/{NO_RACE}/join", headers=headers)
    assert refusal == (401, "unauthorized")


@on_both_socket_paths
async def test_a_frame_that_makes_no_sense_gets_an_error_and_the_socket_stays(sqlite_server):
    ada = await sqlite_server.sign_up()
    socket = await sqlite_server.socket(await sqlite_server.race([ada]), ada)
    for frame in BAD_FRAMES:
        await socket.raw.send(frame)
        assert (await socket.next("error"))["code"] == "bad_message", frame
    await socket.raw.send('{"type": "start"}')
    assert "hello, ready, resign, move" in (await socket.next("error"))["message"]
    await socket.raw.send(['{"type": "move",', ' "n": 1, ', '"move": "d"}'])
    assert (await socket.next("ack"))["n"] == 1


@on_both_socket_paths
async def test_an_oversized_frame_closes_only_its_own_socket(sqlite_server):
    ada, bo = await sqlite_server.guests(2)
    race = await sqlite_server.race([ada, bo])
    clumsy, rival = await sqlite_server.socket(race, ada), await sqlite_server.socket(race, bo)
    await clumsy.send("move", n=1, move="d" + " " * 5000)
    assert await clumsy.close_code() == 1009
    assert (await rival.move(1, "d"))["type"] == "ack"
    assert (await sqlite_server.socket(race, ada)).state["n"] == 0


@on_both_socket_paths
async def test_a_socket_must_begin_with_hello(sqlite_server):
    ada = await sqlite_server.sign_up()
    socket = await sqlite_server.connect(await sqlite_server.race([ada]))
    await socket.send("move", n=1, move="d")
    assert "hello" in (await socket.next("error"))["message"]
    await sqlite_server.pass_time(10)
    assert await socket.close_code() == 4408


@on_both_socket_paths
async def test_a_socket_with_a_wrong_token_or_race_is_closed_with_the_reason(server):
    ada = await server.sign_up()
    for race, who, error, close in [
        (await server.race([ada]), Guest("", "", "wrong\x00"), "unauthorized", 4401),
        ({"id": NO_RACE}, ada, "not_found", 4404),
    ]:
        socket = await server.connect(race)
        await socket.send("hello", token=who.token)
        assert ((await socket.next("error"))["code"], await socket.close_code()) == (error, close)
    for race_id in ("%00", "a/b"):
        assert await (await server.connect({"id": race_id})).close_code() == 4404
