"""A WebSocket over standard ASGI, for every server but our own.

ASGI's `send` waits for a stalled reader, and a session may not. So frames go into a bounded
outbox, which a task hands to the server.
"""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable
from typing import Self

from starlette.websockets import WebSocket, WebSocketDisconnect

from rushdeck.infra.runtime.outboxes import AddressOutboxes
from rushdeck.infra.transport.socket_listener import (
    BYTES_PER_CHUNK,
    CLOSE_TIMEOUT_S,
    OVER_RATE_PAUSE_S,
    Listener,
)
from rushdeck.protocol import CloseCode

STALLED_BYTES = 65_536
"""The backlog at which a socket has fallen behind, as for an asyncio transport."""
FRAME_HEADER_BYTES = 6

# uvicorn raises RuntimeError for a send on a socket that it has itself begun to close, and
# Starlette lets ASGI's OSError through from an accept.
_GONE = (WebSocketDisconnect, RuntimeError, OSError)


class AsgiWire:
    def __init__(
        self, websocket: WebSocket, outboxes: AddressOutboxes, max_frame_bytes: int
    ) -> None:
        self._websocket, self._outboxes = websocket, outboxes
        self._max_frame_bytes = max_frame_bytes
        self._outbox: deque[bytes] = deque()
        self._outbox_bytes = 0
        self._has_output = asyncio.Event()
        self._is_sending = False
        self._listener: Listener | None = None
        self._is_open = True
        self._close_code: CloseCode | None = None
        self._deadline = asyncio.timeout(None)

    async def serve(self, on_open: Callable[[Self], None]) -> None:
        """Accept the socket, and return once it has closed."""
        try:
            await self._websocket.accept()
        except _GONE:
            return
        writing = asyncio.create_task(self._write())
        try:
            with contextlib.suppress(TimeoutError):
                async with self._deadline:
                    on_open(self)
                    await self._read()
        finally:
            writing.cancel()
            self._outboxes.stalled.discard(self)
            self._end()

    def listen(self, listener: Listener) -> None:
        self._listener = listener
        if not self._is_open:
            self._end()

    def send(self, frame: bytes) -> None:
        if not self._is_open:
            return
        # Until the server makes us wait, the outbox holds only this iteration's frames.
        if self._is_sending and self._outbox_bytes > STALLED_BYTES:
            self._outboxes.stalled.add(self)
        if self._is_sending and self._outbox_bytes > self._outboxes.max_bytes_each:
            self._outbox.clear()
            self._outbox_bytes = 0
            return self.close(CloseCode.SLOW_READER)
        self._outbox.append(frame)
        self._outbox_bytes += len(frame)
        self._has_output.set()

    def cork(self) -> None:
        """ASGI has no way to make messages share a write."""

    def close(self, code: CloseCode) -> None:
        if self._is_open:
            self._close_code = code
            self._has_output.set()
            self._deadline.reschedule(asyncio.get_running_loop().time() + CLOSE_TIMEOUT_S)
            self._end()

    async def _read(self) -> None:
        """Goes on after `close`, since leaving input unread could reset the last frames away."""
        chunk_bytes = 0
        while (message := await self._websocket.receive())["type"] == "websocket.receive":
            text = message.get("text")
            data = message["bytes"] if text is None else text.encode()
            if len(data) > self._max_frame_bytes:
                self.close(CloseCode.FRAME_TOO_LARGE)
            elif self._listener and text is None:
                self._listener.on_binary()
            elif self._listener:
                self._listener.on_text(data)
            chunk_bytes += FRAME_HEADER_BYTES + len(data)
            if chunk_bytes >= BYTES_PER_CHUNK:
                chunk_bytes = 0
                is_over_rate = self._listener is None or self._listener.is_over_rate()
                await asyncio.sleep(OVER_RATE_PAUSE_S if is_over_rate else 0)

    async def _write(self) -> None:
        with contextlib.suppress(*_GONE):  # `_read` is told of it too.
            while self._outbox or self._close_code is None:
                await self._has_output.wait()
                self._is_sending = True
                while self._outbox:
                    frame = self._outbox.popleft()
                    self._outbox_bytes -= len(frame)
                    await self._websocket.send_text(frame.decode())
                self._is_sending = False
                self._has_output.clear()
                self._outboxes.stalled.discard(self)
            await self._websocket.close(self._close_code.value, self._close_code.meaning)

    def _end(self) -> None:
        self._is_open = False
        listener, self._listener = self._listener, None
        if listener:
            listener.on_close()
