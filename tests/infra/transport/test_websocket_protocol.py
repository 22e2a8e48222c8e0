import json

import pytest
from websockets.frames import Frame, Opcode

from rushdeck.infra.runtime.limits import Limits
from tests.support.server import on_both_socket_paths


def framed(payload, opcode=Opcode.TEXT):
    return Frame(opcode, payload).serialize(mask=True)


def draw(n):
    return framed(json.dumps({"type": "move", "n": n, "move": "d"}).encode())


@on_both_socket_paths
async def test_moves_keep_their_order_across_split_frames_and_pings(sqlite_server):
    ada = await sqlite_server.sign_up()
    socket = await sqlite_server.socket(await sqlite_server.race([ada]), ada)
    ping = framed(b"", Opcode.PING)
    third = draw(3)
    writes = [draw(1) + ping, draw(2) + third[:9], third[9:] + ping, draw(4)]
    for n, data in enumerate(writes, start=1):
        socket.raw.transport.write(data)
        assert (await socket.next("ack"))["n"] == n


async def test_a_client_may_close_in_the_same_write_that_gets_it_closed(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(max_unanswered=2))
    ada = await server.sign_up()
    socket = await server.socket(await server.race([ada]), ada)
    close = framed((1000).to_bytes(2), Opcode.CLOSE)
    socket.raw.transport.write(b"".join(map(draw, range(1, 6))) + close)
    assert (await socket.next("error"))["code"] == "rate_limited"
    assert await socket.close_code() == 1000


@pytest.mark.parametrize("text", [b"\xff", b"\xed\xa0\x80", "é".encode()[:1]])
async def test_text_that_is_not_utf_8_closes_the_socket_and_nothing_after_it_counts(
    sqlite_server, text
):
    ada = await sqlite_server.sign_up()
    race = await sqlite_server.race([ada])
    socket = await sqlite_server.socket(race, ada)
    ignored_field = b'{"type": "move", "n": 1, "move": "d", "note": "%b"}' % text
    socket.raw.transport.write(framed(ignored_field) + draw(1))
    assert await socket.close_code() == 1007
    assert (await sqlite_server.socket(race, ada)).state["n"] == 0


@on_both_socket_paths
async def test_a_character_may_be_split_between_fragments(sqlite_server):
    socket = await sqlite_server.connect(await sqlite_server.race(await sqlite_server.guests(1)))
    await socket.raw.send([b'{"type": "hello", "note": "\xc3', b'\xa9"}'], text=True)
    assert (await socket.next("state", "error"))["type"] == "state"
