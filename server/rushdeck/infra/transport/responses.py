"""Answers and failures as HTTP."""

from collections.abc import Mapping
from hashlib import blake2b

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from rushdeck.infra.transport.routing import Reply
from rushdeck.protocol import ErrorBody, ErrorDetail, Refusal

JSON = "application/json"
NO_STORE = {"Cache-Control": "no-store"}
# A finished race's cards never change, but its players can be renamed or deleted.
CACHEABLE = {"Cache-Control": "public, max-age=300"}

_encode = msgspec.json.Encoder().encode


def reply_response(request: Request, reply: Reply[object]) -> Response:
    if reply.body is None:
        return Response(status_code=204, headers=NO_STORE)
    body = _encode(reply.body)
    if not reply.cacheable:
        return Response(body, reply.status, NO_STORE, JSON)
    tag = f'"{blake2b(body, digest_size=16).hexdigest()}"'
    headers = {**CACHEABLE, "ETag": f"W/{tag}"}  # Weak, since it may be compressed on the way.
    held = request.headers.get("If-None-Match", "")
    if tag in held or held == "*":
        return Response(status_code=304, headers=headers)
    return Response(body, reply.status, headers, JSON)


def refusal_response(refusal: Refusal, headers: Mapping[str, str] | None = None) -> Response:
    status = refusal.code.status
    headers = {**NO_STORE, **(headers or {})}
    if status in (429, 503):
        headers["Retry-After"] = str(refusal.retry_after_s or 1)
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if status in (408, 413):
        headers["Connection"] = "close"  # The rest of the body is not worth reading.
    body = ErrorBody(ErrorDetail(refusal.code, refusal.message))
    return Response(_encode(body), status, headers, JSON)
