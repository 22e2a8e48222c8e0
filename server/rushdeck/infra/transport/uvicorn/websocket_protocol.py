"""The WebSocket protocol class that upgraded connections are handed to.

uvicorn's own passes every frame through a queue and a task, and its `send` waits on a stalled
reader. This one lets the application see the handshake through ASGI, and from then on calls it
directly. The transport's buffer is the outbox, so an idle socket costs no task at all.
"""

import asyncio
from collections.abc import Callable, MutableMapping
from typing import Any
from urllib.parse import unquote

from uvicorn.config import Config
from uvicorn.server import ServerState
from websockets.frames import CloseCode as StandardCode
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from rushdeck.infra.runtime.outboxes import AddressOutboxes
from rushdeck.infra.transport.socket_listener import (
    BYTES_PER_CHUNK,
    CLOSE_TIMEOUT_S,
    OVER_RATE_PAUSE_S,
    Listener,
)
from rushdeck.infra.transport.uvicorn.handshake import QUIET
from rushdeck.protocol import CloseCode

EXTENSION = "rushdeck.wire"
PING_EVERY_S = 20
"""A socket that is silent for one such period is pinged, and after another it is dropped."""
MAX_CHUNKS_AFTER_CLOSE = 16


class SocketWire(asyncio.Protocol):
    def __init__(
        self, config: Config, server_state: ServerState, on_lost: Callable[[], None]
    ) -> None:
        self._config, self._server, self._on_lost = config, server_state, on_lost
        self._peer = ServerProtocol(state=State.OPEN, max_size=config.ws_max_size, logger=QUIET)
        self._transport: asyncio.Transport
        self._loop = asyncio.get_running_loop()
        self._corked: list[bytes] | None = None
        self._listener: Listener | None = None
        self._outboxes: AddressOutboxes | None = None
        self._is_open = False
        self._first_part: Opcode | None = None
        self._parts = b""
        self._silent_periods = 0
        self._chunks_after_close = 0
        self._timer: asyncio.TimerHandle | None = None

    def begin(self, target: bytes, headers: list[tuple[bytes, bytes]], response: bytes) -> None:
        """Show the application a handshake, to which `accept` sends `response`."""
        self._response = response
        self._transport.pause_reading()  # No frame may be answered ahead of the handshake.
        self._after(CLOSE_TIMEOUT_S, self._transport.abort)
        scope = self._scope(target, headers)
        task = asyncio.create_task(self._config.loaded_app(scope, _hung_up, _ignore))
        self._server.tasks.add(task)
        task.add_done_callback(self._server.tasks.discard)

    def accept(self, outboxes: AddressOutboxes) -> None:
        if not self._transport.is_closing():
            self._transport.write(self._response)
            self._transport.resume_reading()
        del self._response
        self._outboxes, self._is_open = outboxes, True
        self._after(PING_EVERY_S, self._keep_alive)

    def listen(self, listener: Listener) -> None:
        self._listener = listener
        if not self._is_open or self._transport.is_closing():
            self._end()

    def send(self, frame: bytes) -> None:
        """Send one text message. It is framed here, which is far cheaper than going by `_peer`."""
        transport, size = self._transport, len(frame)
        if not self._is_open or transport.is_closing():
            return
        write = transport.write if self._corked is None else self._corked.append
        if transport.get_write_buffer_size() and self._is_outbox_full():
            self.close(CloseCode.SLOW_READER)
        elif size < 126:
            write(b"\x81%c%b" % (size, frame))
        elif size < 65536:
            write(b"\x81\x7e%b%b" % (size.to_bytes(2), frame))
        else:
            write(b"\x81\x7f%b%b" % (size.to_bytes(8), frame))

    def cork(self) -> None:
        if self._corked is None:
            self._corked = []
            self._loop.call_soon(self._uncork)

    def close(self, code: CloseCode) -> None:
        if self._is_open:
            # The client's own close may already be parsed, behind the message being handled.
            if self._peer.state is State.OPEN:
                self._peer.send_close(code, code.meaning)
            self._write_pending()
            self._end()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport  # type: ignore[assignment]
        self._server.connections.add(self)  # type: ignore[arg-type]

    def connection_lost(self, exc: Exception | None) -> None:
        self._on_lost()
        self._server.connections.discard(self)
        self.resume_writing()
        self._end()
        if self._timer:
            self._timer.cancel()

    def pause_writing(self) -> None:
        if self._outboxes:
            self._outboxes.stalled.add(self)

    def resume_writing(self) -> None:
        if self._outboxes:
            self._outboxes.stalled.discard(self)

    def data_received(self, data: bytes) -> None:
        self._silent_periods = 0
        if not self._is_open and self._timer:
            self._chunks_after_close += 1
            if self._chunks_after_close > MAX_CHUNKS_AFTER_CLOSE:
                self._transport.pause_reading()  # Still flooding: let it wait for the timeout.
                return
        self._parse(data[:BYTES_PER_CHUNK])
        if len(data) > BYTES_PER_CHUNK and not self._transport.is_closing():
            self._transport.pause_reading()
            wait_s = OVER_RATE_PAUSE_S if self._listener and self._listener.is_over_rate() else 0
            self._loop.call_later(wait_s, self._resume_with, data[BYTES_PER_CHUNK:])

    def _resume_with(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.resume_reading()
            self.data_received(data)

    def _parse(self, data: bytes) -> None:
        peer = self._peer
        peer.receive_data(data)
        for event in peer.events_received():
            if isinstance(event, Frame) and self._listener:
                self._on_frame(event, self._listener)
        if peer.writes:
            self._write_pending()
            if peer.state is not State.OPEN:
                self._end()
            elif self._is_outbox_full():
                self.close(CloseCode.SLOW_READER)

    def shutdown(self) -> None:
        """Called by uvicorn as it stops."""
        self.close(CloseCode.RESTARTING)
        self._after(1, self._transport.abort)

    def retire(self, within: float) -> None:
        """Called by uvicorn ahead of a shutdown. A WebSocket has no way to pass that on."""

    def _on_frame(self, frame: Frame, listener: Listener) -> None:
        opcode, data = frame.opcode, bytes(frame.data)
        if opcode is Opcode.CONT and self._first_part:
            opcode, data = self._first_part, self._parts + data
            self._first_part, self._parts = None, b""
        if not frame.fin:
            self._first_part, self._parts = opcode, data
            listener.on_other_frame()
        elif opcode is Opcode.TEXT:
            if data.isascii() or _is_utf_8(data):
                listener.on_text(data)
            else:
                self._peer.fail(StandardCode.INVALID_DATA, "A text message must be UTF-8.")
                self._write_pending()
                self._end()
        elif opcode is Opcode.BINARY:
            listener.on_binary()
        else:
            listener.on_other_frame()

    def _scope(self, target: bytes, headers: list[tuple[bytes, bytes]]) -> dict[str, Any]:
        path, _, query = target.partition(b"?")
        client = self._transport.get_extra_info("peername")
        return {
            "type": "websocket",
            "scheme": "ws",
            "client": client[:2] if client else None,
            "root_path": self._config.root_path,
            "path": self._config.root_path + unquote(path),
            "query_string": query,
            "headers": headers,
            "extensions": {EXTENSION: self},
        }

    def _is_outbox_full(self) -> bool:
        assert self._outboxes is not None
        return self._transport.get_write_buffer_size() > self._outboxes.max_bytes_each

    def _uncork(self) -> None:
        corked, self._corked = self._corked, None
        if corked and not self._transport.is_closing():
            self._transport.write(b"".join(corked))

    def _write_pending(self) -> None:
        self._uncork()
        for data in self._peer.data_to_send():
            if self._transport.is_closing():
                return
            if data:
                self._transport.write(data)
            else:
                # Half-close: closing outright with input unread could reset the last frames away.
                self._transport.write_eof()

    def _keep_alive(self) -> None:
        self._silent_periods += 1
        if self._silent_periods > 2 or self._is_outbox_full():
            self._transport.abort()
            return
        if self._silent_periods == 2:
            self._peer.send_ping(b"")
            self._write_pending()
        self._after(PING_EVERY_S, self._keep_alive)

    def _end(self) -> None:
        if self._is_open or self._timer is None:
            self._is_open = False
            self._after(CLOSE_TIMEOUT_S, self._transport.abort)
        listener, self._listener = self._listener, None
        if listener:
            listener.on_close()

    def _after(self, delay_s: float, callback: Any) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(delay_s, callback)


def _is_utf_8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


async def _hung_up() -> MutableMapping[str, Any]:
    return {"type": "websocket.disconnect"}


async def _ignore(message: MutableMapping[str, Any]) -> None:
    """The application answers through the wire itself."""
