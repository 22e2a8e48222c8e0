"""An id for each request, and a line in the log once it is answered."""

import asyncio
import logging
import os
import re
import time
from typing import Any

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rushdeck.infra.runtime import metrics
from rushdeck.infra.transport.responses import refusal_response
from rushdeck.protocol import ErrorCode, Refusal

log = logging.getLogger("rushdeck.api.request_log")  # Documented, so operators filter by it.

_HEADER = b"x-request-id"
_REQUEST_ID = re.compile(rb"[A-Za-z0-9_.-]{1,64}")
_RACE_ID = re.compile(r"[a-z2-7]{20}")
_ROUTINE = ("/moves", "/healthz", "/readyz", "/metrics", "/{name:path}")
"""Endings of the routes that are too frequent to log, unless they fail or the level is debug."""


class RequestLog:
    def __init__(self, app: ASGIApp, *, answers_when_cancelled: bool = True) -> None:
        """Only our own server wants that. Another host must get its cancellation back."""
        self._app, self._answers_when_cancelled = app, answers_when_cancelled

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, request_id = time.perf_counter(), _request_id(scope)
        status = 101 if scope["type"] == "websocket" else 0
        fault: Exception | None = None

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (_HEADER, request_id)]
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        except asyncio.CancelledError:  # Shutdown timed out. Nothing above us would answer.
            if not self._answers_when_cancelled:
                raise
            if not status:
                refusal = Refusal(ErrorCode.UNAVAILABLE, "The server is shutting down.")
                await refusal_response(refusal)(scope, receive, send_with_id)
        except Exception as error:  # noqa: BLE001 - logged below, with its request's id
            fault = error
        metrics.requests.labels(status).inc()
        _record(scope, request_id, status, time.perf_counter() - began, fault)


def _request_id(scope: Scope) -> bytes:
    """A proxy's own is kept, so that its log and ours can be joined."""
    for name, value in scope["headers"]:
        if name == _HEADER and _REQUEST_ID.fullmatch(value):
            return bytes(value)
    return os.urandom(8).hex().encode()


def _record(
    scope: Scope, request_id: bytes, status: int, taken_s: float, fault: Exception | None
) -> None:
    # The route's pattern and not the URL, into which a careless client may have put a secret.
    route = scope["route"].path if "route" in scope else "(no route)"
    if fault:
        level = logging.ERROR
    else:
        level = logging.DEBUG if status < 500 and route.endswith(_ROUTINE) else logging.INFO
    if not log.isEnabledFor(level):
        return
    fields: dict[str, Any] = {"request": request_id.decode(), "status": status}
    if _RACE_ID.fullmatch(race_id := scope.get("path_params", {}).get("race_id", "")):
        fields["race"] = race_id
    fields["address"] = scope["client"][0][:64] if scope.get("client") else None
    fields["duration_ms"] = round(taken_s * 1000, 1)
    # A refusal gets here when a download has already begun. It is no fault of ours.
    trace = None if isinstance(fault, Refusal) else fault
    log.log(level, "%s %s", scope.get("method", "GET"), route, exc_info=trace, extra=fields)
