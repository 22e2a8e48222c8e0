"""A socket as a session sees it, whatever the transport."""

from typing import Protocol

import msgspec

from rushdeck.protocol import CloseCode, Error, ErrorCode, Refusal

encode = msgspec.json.Encoder().encode

CLOSE_FOR = {
    ErrorCode.UNAUTHORIZED: CloseCode.UNAUTHORIZED,
    ErrorCode.BANNED: CloseCode.UNAUTHORIZED,
    ErrorCode.FORBIDDEN: CloseCode.BAD_ORIGIN,
    ErrorCode.NOT_FOUND: CloseCode.NO_SUCH_RACE,
    ErrorCode.TOO_SLOW: CloseCode.NO_HELLO,
    ErrorCode.RATE_LIMITED: CloseCode.OVER_LIMIT,
}


class Wire(Protocol):
    """A non-blocking socket. Once it is closed, for any reason, it ends its session."""

    def send(self, frame: bytes) -> None: ...

    def cork(self) -> None:
        """Let whatever is sent in this iteration of the event loop share one write."""

    def close(self, code: CloseCode) -> None: ...


def refuse_and_close(wire: Wire, refusal: Refusal) -> None:
    wire.send(encode(Error(refusal.code, refusal.message)))
    wire.close(CLOSE_FOR.get(refusal.code, CloseCode.TRY_LATER))


def server_fault() -> Refusal:
    """What a client is told of a bug. The traceback goes to the log."""
    return Refusal(ErrorCode.INTERNAL, "Something went wrong in the server.")
