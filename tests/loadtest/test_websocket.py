import asyncio
from contextlib import asynccontextmanager

import pytest
from websockets.asyncio.server import serve
from websockets.frames import Frame, Opcode

from rushdeck.client import Unreachable
from rushdeck.loadtest.websocket import MAX_MESSAGE_BYTES, WebSocket

MESSAGES = [b"x" * size for size in (0, 1, 125, 126, 65_535, 65_536)]


@asynccontextmanager
async def connected(handler, **options):
    """A client of a `websockets` server, and a queue of its messages and close code."""
    heard = asyncio.Queue()
    async with serve(handler, "127.0.0.1", 0, **options) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
        client = await WebSocket(url, heard.put_nowait, heard.put_nowait).open()
        yield client, heard
        client.close()


async def echo(socket):
    async for message in socket:
        await socket.send(message)


async def test_messages_of_every_length_form_go_there_and_back():
    async with connected(echo) as (client, heard):
        for message in MESSAGES:
            client.send(message)
        assert [await heard.get() for _ in MESSAGES] == MESSAGES


@pytest.mark.parametrize("step", [1, 3, 1000])
async def test_frames_may_be_cut_anywhere(step):
    messages = MESSAGES[:4] if step == 1 else MESSAGES
    stream = b"".join(Frame(Opcode.TEXT, message).serialize(mask=False) for message in messages)
    async with connected(echo) as (client, heard):
        for at in range(0, len(stream), step):
            client.data_received(stream[at : at + step])
        assert [heard.get_nowait() for _ in range(heard.qsize())] == messages


async def test_pings_are_answered_fragments_joined_and_the_close_code_reported():
    async def handler(socket):
        await (await socket.ping())
        await socket.send(["in ", "three ", "parts"])
        await socket.close(4409)

    async with connected(handler) as (_, heard):
        assert [await heard.get(), await heard.get()] == [b"in three parts", 4409]


async def test_a_message_over_the_limit_ends_the_connection_unread():
    async with connected(lambda socket: socket.wait_closed()) as (client, heard):
        client.data_received(b"\x81\x7f" + (MAX_MESSAGE_BYTES + 1).to_bytes(8))
        assert heard.get_nowait() == 1009


async def test_a_refused_handshake_names_the_status():
    with pytest.raises(Unreachable, match="403 Forbidden"):
        async with connected(echo, process_request=lambda socket, _: socket.respond(403, "No")):
            pass
