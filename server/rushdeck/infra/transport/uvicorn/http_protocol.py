"""uvicorn's HTTP protocol, with bounds on what a connection can hold up.

uvicorn waits for a request's head for ever, however large it grows, and queues any number of
pipelined requests. It also closes with input unread, which resets the connection and loses the
answer.
"""

import asyncio
import contextlib
import socket
import weakref
from collections.abc import Callable
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import (
    STATUS_LINE,
    HttpToolsProtocol,
    RequestResponseCycle,
)

from rushdeck.infra.runtime import metrics
from rushdeck.infra.transport.downloads import STALLED_READER_S
from rushdeck.infra.transport.responses import refusal_response
from rushdeck.infra.transport.uvicorn.connection_limit import ConnectionLimit, Release, uncounted
from rushdeck.infra.transport.uvicorn.handshake import answer_handshake
from rushdeck.infra.transport.uvicorn.websocket_protocol import SocketWire
from rushdeck.protocol import ErrorCode, Refusal

MAX_HEAD_BYTES = 32_768
MAX_PIPELINED = 100
LINGER_S = 1

_MALFORMED = Refusal(ErrorCode.BAD_REQUEST, "This is not a well-formed HTTP request.")
_TOO_LARGE = Refusal(ErrorCode.TOO_LARGE, f"A request's head has at most {MAX_HEAD_BYTES} bytes.")
_TOO_MANY = Refusal(ErrorCode.RATE_LIMITED, "Too many requests are waiting on this connection.")


class HttpConnection(HttpToolsProtocol):
    def __init__(
        self,
        *,
        request_timeout_s: float,
        admitted: ConnectionLimit,
        refused: ConnectionLimit,
        **uvicorns: Any,
    ) -> None:
        super().__init__(**uvicorns)
        self._admitted, self._refused = admitted, refused
        self._release: Release = uncounted
        self._request_timeout_s = request_timeout_s
        self._deadline: asyncio.TimerHandle | None = None
        self._stall: asyncio.TimerHandle | None = None
        self._is_new = True
        self._unparsed_bytes = 0
        self._is_in_head = False
        self._is_lingering = False
        self._refusal: Refusal | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # asyncio's own loop skips this for the sockets that `socket.create_server` accepts.
        with contextlib.suppress(OSError):  # The client has already gone.
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self.client is None:  # It has already gone.
            transport.abort()
        elif release := self._admitted.take(self.client[0]):
            self._release = release
            self._await_request()
        elif release := self._refused.take(self.client[0]):  # It lingers, and so holds a file too.
            self._release = release
            message = f"An address may have {self._admitted.most} connections open."
            self._refuse(Refusal(ErrorCode.RATE_LIMITED, message))
        else:
            transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._release()
        self._set_deadline(None)
        self._unset_keepalive_if_required()
        if self._stall:
            self._stall.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._refusal or self._is_lingering:
            return
        if self._is_new and self.client:
            self._is_new = False
            if delay_s := self._admitted.first_read_delay_s(self.client[0], self.loop.time()):
                self.flow.pause_reading()
                self.loop.call_later(delay_s, self._resume_with, data)
                return
        self._unset_keepalive_if_required()
        self._unparsed_bytes += len(data)
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError:
            self._refuse(self._refusal or _MALFORMED)
        except httptools.HttpParserUpgrade as upgrade:
            self._upgrade(rest=data[upgrade.args[0] :])
        else:
            if self._unparsed_bytes > MAX_HEAD_BYTES:
                self._refuse(_TOO_LARGE)
            elif self.timeout_keep_alive_task is None:
                self._await_request()

    def on_message_begin(self) -> None:
        self._unset_keepalive_if_required()
        self._is_in_head = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._is_in_head, self._unparsed_bytes = False, 0
        self._set_deadline(None)
        size = len(self.url) + sum(len(name) + len(value) + 4 for name, value in self.headers)
        if size > MAX_HEAD_BYTES or len(self.pipeline) >= MAX_PIPELINED:
            self._refusal = _TOO_LARGE if size > MAX_HEAD_BYTES else _TOO_MANY
            raise ValueError  # The only way to stop the parser.
        if self.parser.should_upgrade():
            self.scope["method"] = self.parser.get_method().decode()
        else:
            super().on_headers_complete()
            self.cycle.transport = _AnswerTransport(self, self.cycle)  # type: ignore[assignment]

    def on_body(self, body: bytes) -> None:
        self._unparsed_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        if self.cycle.response_complete:  # The answer did not wait for the body, which is now over.
            self._set_deadline(None)
            self.timeout_keep_alive_task = self.loop.call_later(
                self.timeout_keep_alive, self.timeout_keep_alive_handler
            )
        super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self._is_in_head:
            self._await_request()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._stall = self.loop.call_later(STALLED_READER_S, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._stall:
            self._stall.cancel()

    def handle_websocket_upgrade(self) -> None:
        try:
            response = answer_handshake(self.scope)
        except Refusal as refusal:
            return self._refuse(refusal, {"Sec-WebSocket-Version": "13"})
        self.connections.discard(self)
        wire = SocketWire(self.config, self.server_state, on_lost=self._release)
        wire.connection_made(self.transport)
        self.transport.set_protocol(wire)
        wire.begin(self.url, self.headers, response)

    def close_after_body(self) -> None:
        """Many clients read nothing until they have sent it all, so allow a body's usual time."""
        self._linger(self._request_timeout_s)

    def _resume_with(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.flow.resume_reading()
            self.data_received(data)

    def _upgrade(self, rest: bytes) -> None:
        if self._is_answering or self.scope["method"] == "CONNECT":
            self._refuse(_MALFORMED)
        elif self._should_upgrade():
            self.resume_writing()
            self.handle_websocket_upgrade()
        else:
            # Some clients offer HTTP/2 with every request. The parser then skips the body, so
            # it is given the request again without the offer.
            head = [b"%b %b HTTP/1.1" % (self.scope["method"].encode(), self.url)]
            head += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
            self.parser = httptools.HttpRequestParser(self)
            self.data_received(b"\r\n".join([*head, b"", rest]))

    @property
    def _is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _await_request(self) -> None:
        """Start the timeout for the next request, unless one is being answered."""
        if self._deadline is None and not self._is_answering:
            self._set_deadline(self._time_out, self._request_timeout_s)

    def _time_out(self) -> None:
        if self._is_in_head:
            message = f"The request's head took over {self._request_timeout_s} s."
            self._refuse(Refusal(ErrorCode.TOO_SLOW, message))
        else:
            self.transport.close()

    def _refuse(self, refusal: Refusal, extra_headers: dict[str, str] | None = None) -> None:
        self._refusal = refusal
        if self.pipeline or (self._is_answering and self.cycle.response_started):
            self.transport.abort()  # An answer now would be taken for another request's.
            return
        if self._is_answering:
            self.cycle.disconnected = True
            self.cycle.message_event.set()
        response = refusal_response(refusal, {"Connection": "close", **(extra_headers or {})})
        status = 431 if refusal is _TOO_LARGE else response.status_code
        headers = [b"%b: %b\r\n" % header for header in response.raw_headers]
        if not self.transport.is_closing():
            self.transport.write(b"".join([STATUS_LINE[status], *headers, b"\r\n", response.body]))
            metrics.requests.labels(status).inc()
        self._linger(LINGER_S)

    def _linger(self, timeout_s: float) -> None:
        """Half-close, and discard input until the client closes too."""
        self._is_lingering = True
        if not self.transport.is_closing():
            self.flow.resume_reading()
            with contextlib.suppress(OSError):  # The client has already gone.
                self.transport.write_eof()
        self._set_deadline(self.transport.abort, timeout_s)

    def _set_deadline(self, callback: Callable[[], None] | None, delay_s: float = 0) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = self.loop.call_later(delay_s, callback) if callback else None


class _AnswerTransport:
    """What uvicorn uses of a transport to answer one request, with a `close` that lingers."""

    def __init__(self, connection: HttpConnection, cycle: RequestResponseCycle) -> None:
        # Weak, or each request would be a reference cycle that waits for the garbage collector.
        self._connection, self._cycle = connection, weakref.proxy(cycle)
        self.write, self.is_closing = connection.transport.write, connection.transport.is_closing

    def close(self) -> None:
        if self._cycle.more_body:
            self._connection.close_after_body()
        else:
            self._connection.transport.close()
