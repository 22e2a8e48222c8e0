import contextlib
import json

import pytest
from websockets.asyncio.client import ClientConnection

from rushdeck.client import Client
from tests.support.schemas import check_message


@pytest.fixture(autouse=True)
def frames(monkeypatch):
    """Every message that passes, with its sender. All must fit the AsyncAPI schemas."""
    passed = []
    send, recv = ClientConnection.send, ClientConnection.recv

    async def noting_send(socket, frame, **options):
        passed.append((json.loads(frame), "client"))
        await send(socket, frame, **options)

    async def noting_recv(socket, *arguments, **options):
        frame = await recv(socket, *arguments, **options)
        passed.append((json.loads(frame), "server"))
        return frame

    monkeypatch.setattr(ClientConnection, "send", noting_send)
    monkeypatch.setattr(ClientConnection, "recv", noting_recv)
    yield passed
    for message, sender in passed:
        check_message(message, sender)


@pytest.fixture
async def player():
    """`await player(url, "Ada")` is a client that has signed up."""
    async with contextlib.AsyncExitStack() as stack:

        async def sign_up(url, name, **options):
            client = await stack.enter_async_context(Client(url, **options))
            await client.sign_up(name)
            return client

        yield sign_up
