"""A minimal WebSocket client that passes each message straight to a callback.

`websockets` does the handshake and builds the frames. Its parser, queue and task per socket would
cost as much as the server being measured, so incoming frames are parsed here.
"""

import asyncio
from collections.abc import Callable
from typing import Self, cast

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from rushdeck.client.address import tls_context
from rushdeck.client.errors import Unreachable

HANDSHAKE_TIMEOUT_S = 30
MAX_MESSAGE_BYTES = 2**22
NORMAL_CLOSE = 1000
NO_CLOSE_FRAME = 1006
TOO_LARGE = 1009

_FINAL, _CONTROL = 0x80, 0x08
_WHOLE_MESSAGE = (_FINAL | Opcode.TEXT, _FINAL | Opcode.BINARY)


class WebSocket(asyncio.Protocol):
    """`on_close` gets the close code, unless it was `close()` that ended the connection."""

    _transport: asyncio.Transport

    def __init__(
        self, url: str, on_message: Callable[[bytes], None], on_close: Callable[[int], None]
    ) -> None:
        self._url, self._on_message, self._on_close = url, on_message, on_close
        self._handshake: ClientProtocol | None = ClientProtocol(parse_uri(url))
        self._opened: asyncio.Future[Exception | None] = asyncio.get_running_loop().create_future()
        self._unread = self._fragments = b""
        self._ended = False

    async def open(self) -> Self:
        uri, loop = parse_uri(self._url), asyncio.get_running_loop()
        tls = tls_context() if uri.secure else None
        try:
            async with asyncio.timeout(HANDSHAKE_TIMEOUT_S):
                await loop.create_connection(lambda: self, uri.host, uri.port, ssl=tls)
                try:
                    failure = await self._opened
                except asyncio.CancelledError:
                    self._transport.abort()
                    raise
        except OSError as error:
            failure = error
        if failure:
            cause = str(failure) or "it did not answer in time"
            raise Unreachable(f"Cannot open a socket to {uri.host}:{uri.port}: {cause}.")
        return self

    def send(self, payload: bytes, opcode: Opcode = Opcode.TEXT) -> None:
        if not self._transport.is_closing():
            self._transport.write(Frame(opcode, payload).serialize(mask=True))

    def close(self) -> None:
        self._ended = True
        self.send(NORMAL_CLOSE.to_bytes(2), Opcode.CLOSE)
        self._transport.abort()  # A server that has stopped reading must not block the close.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert self._handshake
        self._transport = cast(asyncio.Transport, transport)
        self._handshake.send_request(self._handshake.connect())
        self._transport.writelines(self._handshake.data_to_send())

    def connection_lost(self, exc: Exception | None) -> None:
        self._end(NO_CLOSE_FRAME)

    def data_received(self, data: bytes) -> None:
        if self._unread:
            data = self._unread + data
        if self._handshake:
            data = self._read_handshake(self._handshake, data)
        at, size = 0, 0 if self._handshake else len(data)
        while at + 2 <= size:
            kind, length, start = data[at], data[at + 1], at + 2
            if length >= 126:
                start += 2 if length == 126 else 8
                length = int.from_bytes(data[at + 2 : start])
                if length > MAX_MESSAGE_BYTES:
                    return self._end(TOO_LARGE)
            if start + length > size:
                break
            at = start + length
            if kind in _WHOLE_MESSAGE:
                self._on_message(data[start:at])
            else:
                self._read_rare_frame(kind, data[start:at])
        self._unread = data[at:]

    def _read_handshake(self, handshake: ClientProtocol, data: bytes) -> bytes:
        """Consume the handshake's response, and return the bytes that are left."""
        head, blank_line, rest = data.partition(b"\r\n\r\n")
        if not blank_line:
            if len(data) > MAX_MESSAGE_BYTES:
                self._end(TOO_LARGE)
            return data
        if head.split()[1:2] != [b"101"]:
            status = head.partition(b"\r\n")[0][:80].decode(errors="replace")
            self._end(NO_CLOSE_FRAME, ConnectionError(f"it answered {status}"))
            return b""
        handshake.receive_data(head + blank_line)
        if handshake.handshake_exc or self._opened.done():
            self._end(NO_CLOSE_FRAME, handshake.handshake_exc)
            return b""
        self._handshake = None
        self._opened.set_result(None)
        return rest

    def _read_rare_frame(self, kind: int, payload: bytes) -> None:
        if kind == _FINAL | Opcode.PING:
            self.send(payload, Opcode.PONG)
        elif kind == _FINAL | Opcode.CLOSE:
            self.send(payload[:2], Opcode.CLOSE)
            self._end(int.from_bytes(payload[:2]) or NO_CLOSE_FRAME)
        elif not kind & _CONTROL:
            self._fragments += payload
            if len(self._fragments) > MAX_MESSAGE_BYTES:
                self._end(TOO_LARGE)
            elif kind & _FINAL:
                message, self._fragments = self._fragments, b""
                self._on_message(message)

    def _end(self, code: int, cause: Exception | None = None) -> None:
        self._transport.abort()
        if not self._opened.done():
            self._opened.set_result(cause or ConnectionError("the connection broke"))
        elif not self._ended and not self._handshake:
            self._ended = True
            self._on_close(code)
