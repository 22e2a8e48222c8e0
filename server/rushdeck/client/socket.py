"""Opening a race's WebSocket, reading it, and what its failures mean."""

from typing import get_args

import msgspec
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from rushdeck.client.address import Address, tls_context
from rushdeck.client.backoff import Backoff
from rushdeck.client.errors import BadAnswer, ClientError, Disconnected
from rushdeck.client.system_proxy import socket_proxy
from rushdeck.client.transport import Transport, decode, unreachable
from rushdeck.protocol import CloseCode, Error, ServerMessage

MAX_FRAME_BYTES = 16 * 2**20
PING_INTERVAL_S = 10
OVER_LIMIT_PAUSE_S = 2.0

_DECODER = msgspec.json.Decoder(ServerMessage)
_KNOWN_TYPES = {struct.__struct_config__.tag for struct in get_args(ServerMessage)}
_FINAL_CODES = {code.value: code for code in CloseCode if not code.reconnect}


class _Envelope(msgspec.Struct):
    type: str


def open_socket(address: Address, race_id: str, timeout_s: float) -> connect:
    url = address.socket_url(race_id)
    return connect(
        url,
        proxy=None if address.is_loopback else socket_proxy(url),
        ssl=tls_context() if url.startswith("wss:") else None,
        compression=None,
        open_timeout=timeout_s,
        ping_interval=PING_INTERVAL_S,
        ping_timeout=timeout_s,
        close_timeout=2,
        max_size=MAX_FRAME_BYTES,
    )


def read_message(frame: str | bytes) -> ServerMessage | None:
    """Decode a frame. Returns None for a type of message that is newer than this client."""
    try:
        message: ServerMessage = _DECODER.decode(frame)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        if decode(frame, _Envelope).type not in _KNOWN_TYPES:
            return None
        raise BadAnswer(f"The server sent a malformed message: {error}") from error
    return message


async def wait_to_reconnect(
    transport: Transport, backoff: Backoff, error: Exception, refusal: Error | None, *, was_up: bool
) -> None:
    """Pause after a socket's failure, or raise if it is permanent or patience has run out.

    `refusal` is the socket's last message, if that was an `error`. It says more than a close code.
    `was_up` is whether the socket has ever worked: an address that never answered is not retried.
    """
    if failure := _lasting_failure(error, refusal):
        raise failure from error
    has_reached_server = was_up or transport.has_answered or isinstance(error, ConnectionClosed)
    pause_s = OVER_LIMIT_PAUSE_S if _was_over_limit(error) else 0
    if not (has_reached_server and await backoff.pause(pause_s)):
        cause = refusal.message if refusal else error
        raise unreachable(transport.address.base_url, cause) from error


def _lasting_failure(error: Exception, refusal: Error | None) -> ClientError | None:
    if isinstance(error, ConnectionClosed) and error.rcvd and error.rcvd.code in _FINAL_CODES:
        code = _FINAL_CODES[error.rcvd.code]
        return Disconnected(refusal.message if refusal else code.meaning, code)
    if isinstance(error, InvalidStatus):
        status = error.response.status_code
        if status < 500 and status != 429:
            return BadAnswer(
                f"The request for a WebSocket was answered {status}. "
                "Is that a Rushdeck server, and does its proxy pass WebSockets on?"
            )
    return None


def _was_over_limit(error: Exception) -> bool:
    closed = error.rcvd if isinstance(error, ConnectionClosed) else None
    return closed is not None and closed.code == CloseCode.OVER_LIMIT
