"""The inbox's WebSocket, as a stream that reconnects by itself."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress

import msgspec
from websockets.exceptions import ConnectionClosed, WebSocketException

from rushdeck.client.address import Address
from rushdeck.client.backoff import Backoff
from rushdeck.client.errors import ApiError
from rushdeck.client.socket import open_socket, wait_to_reconnect
from rushdeck.client.transport import Transport, decode
from rushdeck.protocol import Error, ErrorCode, Hello, Inbox


class _InboxAddress(Address):
    def socket_url(self, race_id: str) -> str:
        return "ws" + self.api_url("me", "ws").removeprefix("http")


class _Envelope(msgspec.Struct):
    type: str


class InboxStream:
    """A task reads the socket, so that pings are answered while the caller is busy."""

    def __init__(self, transport: Transport) -> None:
        if transport.token is None:
            raise ApiError(ErrorCode.UNAUTHORIZED, "An inbox needs a token. Sign up or in first.")
        self._transport = transport
        self._hello = msgspec.json.encode(Hello(transport.token.strip()))
        self._backoff = Backoff(transport.patience_s)
        self._newest: Inbox | None = None
        self._refusal: Error | None = None
        self._changed = asyncio.Event()

    async def inboxes(self) -> AsyncGenerator[Inbox, None]:
        reader = asyncio.create_task(self._run())
        reader.add_done_callback(lambda _: self._changed.set())
        given = None
        try:
            while True:
                await self._changed.wait()
                self._changed.clear()
                if self._newest is not None and self._newest != given:
                    yield (given := self._newest)
                if reader.done():
                    reader.result()
        finally:
            reader.cancel()
            await asyncio.gather(reader, return_exceptions=True)

    async def _run(self) -> None:
        while True:
            try:
                await self._read_socket()
            except (OSError, WebSocketException) as error:
                await self._wait_to_reconnect(error)

    async def _read_socket(self) -> None:
        address, timeout_s = self._transport.address, self._transport.timeout_s
        address = _InboxAddress(address.base_url, address.is_loopback)
        async with open_socket(address, "", timeout_s) as socket:
            with suppress(ConnectionClosed):  # The reason for the close has yet to be read.
                await socket.send(self._hello, text=True)
            async with asyncio.timeout(timeout_s):
                self._receive(await socket.recv())
            while True:
                self._receive(await socket.recv())

    def _receive(self, frame: str | bytes) -> None:
        kind = decode(frame, _Envelope).type
        self._refusal = decode(frame, Error) if kind == "error" else None
        if kind == "inbox":
            self._newest = decode(frame, Inbox)
            self._backoff.reset()
            self._changed.set()

    async def _wait_to_reconnect(self, error: Exception) -> None:
        refusal, self._refusal = self._refusal, None
        was_up = self._newest is not None
        await wait_to_reconnect(self._transport, self._backoff, error, refusal, was_up=was_up)
