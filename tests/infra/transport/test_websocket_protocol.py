import json

from websockets.frames import Frame, Opcode

from rushdeck.infra.runtime.limits import Limits


def framed(payload, opcode=Opcode.TEXT):
    return Frame(opcode, payload).serialize(mask=True)


def draw(n):
    return framed(json.dumps({"type": "move", "n": n, "move": "d"}).encode())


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
