"""Answering a WebSocket handshake whose head is already parsed.

websockets could parse it again, but has size limits and plain-text errors of its own.
"""

import logging

from uvicorn._types import HTTPScope
from websockets.datastructures import Headers
from websockets.http11 import Request
from websockets.server import ServerProtocol

from rushdeck.protocol import ErrorCode, Refusal

_LONGEST_CAUSE = 200

QUIET = logging.getLogger(__name__)
QUIET.disabled = True  # Clients' protocol errors get an answer, and are not our faults.


def answer_handshake(scope: HTTPScope) -> bytes:
    """The 101 response. Raises Refusal if the request is not a valid handshake."""
    headers = Headers()
    for name, value in scope["headers"]:
        headers.set_insecure(name.decode(), value.decode("latin-1"))  # httptools has checked them.
    if "transfer-encoding" in headers or set(headers.get_all("content-length")) - {"0"}:
        raise Refusal(ErrorCode.BAD_REQUEST, "A WebSocket handshake has no body.")
    checker = ServerProtocol(logger=QUIET)
    response = checker.accept(Request("/", headers, scope["method"]))
    if checker.handshake_exc:
        cause = str(checker.handshake_exc)[:_LONGEST_CAUSE]
        raise Refusal(ErrorCode.BAD_REQUEST, f"This is not a WebSocket handshake: {cause}.")
    return response.serialize()
