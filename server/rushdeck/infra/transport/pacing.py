"""Spreading a burst of new requests over iterations of the event loop, with moves in between."""

from starlette.types import ASGIApp, Receive, Scope, Send

from rushdeck.infra.runtime.admission import AdmissionQueue

REQUESTS_PER_ITERATION = 8
"""Even routing and refusing one takes a third of a millisecond, and a thousand can come at once."""


class Pacing:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._queue = app, AdmissionQueue(REQUESTS_PER_ITERATION)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._queue.wait()
        await self._app(scope, receive, send)
