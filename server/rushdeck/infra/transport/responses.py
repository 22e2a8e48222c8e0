"""Failures as HTTP."""

from collections.abc import Mapping

import msgspec
from starlette.responses import Response

from rushdeck.protocol import ErrorBody, ErrorDetail, Refusal

JSON = "application/json"
NO_STORE = {"Cache-Control": "no-store"}

_encode = msgspec.json.Encoder().encode


def refusal_response(refusal: Refusal, headers: Mapping[str, str] | None = None) -> Response:
    status = refusal.code.status
    headers = {**NO_STORE, **(headers or {})}
    if status in (429, 503):
        headers["Retry-After"] = str(refusal.retry_after_s or 1)
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if status in (408, 413):
        headers["Connection"] = "close"  # The rest of the body is not worth reading.
    return Response(error_body(refusal), status, headers, JSON)


def error_body(refusal: Refusal) -> bytes:
    return _encode(ErrorBody(ErrorDetail(refusal.code, refusal.message)))
