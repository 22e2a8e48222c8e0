"""A race's WebSocket: who may open one, and frames into messages."""

from collections.abc import Callable
from typing import Protocol

import msgspec
from starlette.websockets import WebSocket

from rushdeck.features.live.service.session import RaceSessions
from rushdeck.features.live.service.wire import Wire, refuse_and_close
from rushdeck.infra.common.identifiers import tidy_id
from rushdeck.infra.runtime.admission import Admission
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.transport.asgi_wire import AsgiWire
from rushdeck.infra.transport.client_address import address_of
from rushdeck.infra.transport.decoding import decode_json
from rushdeck.infra.transport.origins import Origins
from rushdeck.infra.transport.routing import PREFIX
from rushdeck.infra.transport.uvicorn.websocket_protocol import EXTENSION, SocketWire
from rushdeck.protocol import ClientMessage, ErrorCode, Refusal

PATH = PREFIX + "/races/{race_id}/ws"

_MESSAGE: msgspec.json.Decoder[ClientMessage] = msgspec.json.Decoder(ClientMessage)


class Conversation(Protocol):
    """Any kind of session, as its socket sees it."""

    is_over_rate: bool

    def receive(self, message: ClientMessage) -> None: ...

    def within_rate(self) -> bool: ...

    def refuse(self, refusal: Refusal) -> None: ...

    def end(self) -> None: ...


class SocketEndpoint:
    def __init__(self, sessions: RaceSessions, origins: Origins) -> None:
        self._sessions, self._origins = sessions, origins

    async def serve(self, websocket: WebSocket) -> None:
        sessions = self._sessions

        def open_session(wire: Wire, address: str) -> Conversation:
            if "race_id" not in websocket.path_params:
                root = websocket.scope.get("root_path", "")
                message = f"The only WebSockets are {root}{PATH} and {root}{PREFIX}/me/ws."
                raise Refusal(ErrorCode.NOT_FOUND, message)
            return sessions.open(wire, tidy_id(websocket.path_params["race_id"]), address)

        await serve_socket(
            websocket, sessions.limits, sessions.admission, self._origins, open_session
        )


async def serve_socket(
    websocket: WebSocket,
    limits: Limits,
    admission: Admission,
    origins: Origins,
    open_session: Callable[[Wire, str], Conversation],
) -> None:
    """`open_session` also gets the client's address."""
    address = address_of(websocket)

    def on_open(wire: SocketWire | AsgiWire) -> None:
        try:
            admission.requests.spend(address)
            if not origins.allow_socket(websocket.headers):
                raise Refusal(ErrorCode.FORBIDDEN, "Pages from this origin may not connect.")
            session = open_session(wire, address)
        except Refusal as refusal:
            refuse_and_close(wire, refusal)
        else:
            wire.listen(FrameDecoder(session, limits.max_nesting))

    # A socket is accepted even to be refused: only so can a browser see why.
    outboxes = admission.outboxes.of(address)
    if own_wire := (websocket.scope.get("extensions") or {}).get(EXTENSION):
        own_wire.accept(outboxes)
        on_open(own_wire)
    else:
        await AsgiWire(websocket, outboxes, limits.max_frame_bytes).serve(on_open)


class FrameDecoder:
    __slots__ = ("_max_nesting", "_session")

    def __init__(self, session: Conversation, max_nesting: int) -> None:
        self._session, self._max_nesting = session, max_nesting

    def is_over_rate(self) -> bool:
        return self._session.is_over_rate

    def on_text(self, data: bytes) -> None:
        try:
            message = decode_json(data, _MESSAGE, self._max_nesting, ErrorCode.BAD_MESSAGE)
        except Refusal as refusal:
            self._refuse(refusal)
        else:
            self._session.receive(message)

    def on_binary(self) -> None:
        self._refuse(Refusal(ErrorCode.BAD_MESSAGE, "Send JSON in text frames, not binary ones."))

    def on_other_frame(self) -> None:
        self._session.within_rate()

    def on_close(self) -> None:
        self._session.end()

    def _refuse(self, refusal: Refusal) -> None:
        self._session.within_rate()
        self._session.refuse(refusal)
