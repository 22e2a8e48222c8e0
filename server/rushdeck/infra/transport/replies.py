"""A handler's `Reply` as HTTP."""

from hashlib import blake2b

from starlette.requests import Request
from starlette.responses import Response

from rushdeck.infra.runtime.json_stream import JsonStream, encode
from rushdeck.infra.transport.downloads import Download
from rushdeck.infra.transport.responses import JSON, NO_STORE
from rushdeck.infra.transport.routing import Reply

# A finished race's cards never change, but its players can be renamed or deleted.
CACHEABLE = {"Cache-Control": "public, max-age=300"}


async def reply_response(request: Request, reply: Reply[object]) -> Response:
    if reply.body is None:
        return Response(status_code=204, headers=NO_STORE)
    body = reply.body if isinstance(reply.body, JsonStream) else encode(reply.body)
    headers = NO_STORE
    if reply.cacheable:
        identity = body.identity if isinstance(body, JsonStream) else body
        tag = f'"{blake2b(identity, digest_size=16).hexdigest()}"'
        headers = {**CACHEABLE, "ETag": f"W/{tag}"}  # Weak, since it may be compressed on the way.
        held = request.headers.get("If-None-Match", "")
        if tag in held or held == "*":
            return Response(status_code=304, headers=headers)
    if isinstance(body, JsonStream):
        if body.is_long:
            return Download(body.pieces, reply.status, headers, JSON)
        body = await body.join()
    return Response(body, reply.status, headers, JSON)
