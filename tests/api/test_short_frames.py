import json

from hypothesis import given
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from rushdeck.api.short_frames import is_ping_or_pong, split_short_texts


def framed(payload, opcode=Opcode.TEXT, *, fin=True, mask=True):
    return Frame(opcode, payload, fin).serialize(mask=mask)


def draw(n):
    return framed(json.dumps({"type": "move", "n": n, "move": "d"}).encode())


@given(st.lists(st.binary(max_size=125), max_size=4), st.integers(0, 600))
def test_only_whole_frames_are_taken_wherever_the_input_is_cut(payloads, cut):
    data = b"".join(map(framed, payloads))[:cut]
    texts, rest = split_short_texts(data, max_size=125)
    taken = sum(6 + len(text) for text in texts)
    assert (texts, rest) == (payloads[: len(texts)], data[taken:])
    assert texts == payloads or len(rest) < 6 + len(payloads[len(texts)])


def test_everything_else_is_left_to_the_general_parser():
    for other in (
        framed(b"x" * 126),
        framed(b"unmasked", mask=False),
        framed(b"a part", fin=False),
        framed(b"{}", Opcode.BINARY),
        framed(b"", Opcode.PING),
    ):
        data = other + draw(1)
        assert split_short_texts(data, max_size=1000) == ([], data)
    assert split_short_texts(draw(1), max_size=10)[0] == []


def test_a_ping_counts_only_when_whole_and_alone():
    ping = framed(b"hello", Opcode.PING)
    assert is_ping_or_pong(ping)
    assert not any(map(is_ping_or_pong, [b"", ping[:-1], ping + ping[:1], draw(1)]))


async def test_moves_keep_their_order_across_both_parsers(sqlite_server):
    ada = await sqlite_server.sign_up()
    socket = await sqlite_server.socket(await sqlite_server.race([ada]), ada)
    ping = framed(b"", Opcode.PING)
    third = draw(3)
    writes = [draw(1) + ping, draw(2) + third[:9], third[9:] + ping, draw(4)]
    for n, data in enumerate(writes, start=1):
        socket.raw.transport.write(data)
        assert (await socket.next("ack"))["n"] == n
