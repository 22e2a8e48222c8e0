"""The ASGI application, and the server that runs it."""

import logging
from collections import defaultdict

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp

from rushdeck.app import specs, static_site
from rushdeck.app.endpoint import Endpoint
from rushdeck.app.pasted_paths import second_try
from rushdeck.app.route_table import OPERATIONS
from rushdeck.app.wiring import Services
from rushdeck.features.inbox import routes as inbox
from rushdeck.features.live.routes import socket
from rushdeck.infra.transport.origins import Origins
from rushdeck.infra.transport.pacing import Pacing
from rushdeck.infra.transport.request_log import RequestLog
from rushdeck.infra.transport.responses import refusal_response
from rushdeck.infra.transport.routing import Operation
from rushdeck.infra.transport.uvicorn.server import HttpSettings, Server
from rushdeck.protocol import ErrorCode, Refusal

log = logging.getLogger(__name__)


def create_server(services: Services, settings: HttpSettings) -> Server:
    async def drain() -> None:
        log.info("Shutting down.", extra={"sockets": len(services.sessions)})
        await services.drain()

    return Server(Pacing(_routed(services, settings.origins)), settings, services.limits, drain)


def app_for_any_server(services: Services, origins: Origins) -> ASGIApp:
    return RequestLog(Pacing(_routed(services, origins)), answers_when_cancelled=False)


def _routed(services: Services, origins: Origins) -> ASGIApp:
    sockets = socket.SocketEndpoint(services.race_sessions, origins)
    inboxes = inbox.InboxEndpoint(services.inbox_sessions, origins)
    app = Starlette(
        routes=[
            WebSocketRoute(socket.PATH, sockets.serve),
            WebSocketRoute(inbox.SOCKET_PATH, inboxes.serve),
            WebSocketRoute("/{elsewhere:path}", sockets.serve),
            *_rest_routes(services),
            *specs.routes(OPERATIONS),
            *static_site.routes(services.site.name),
        ],
        exception_handlers={HTTPException: _no_such_route, Exception: _fault},
    )
    app.router.redirect_slashes = False
    app.router.default = second_try(app.router)
    # Outermost, so that a page on another origin can read failures too.
    return CORSMiddleware(
        GZipMiddleware(app, minimum_size=2048, compresslevel=4),
        allow_origins=origins.cors,
        allow_methods=["*"],
        allow_headers=["*"],
        expose_headers=["ETag", "Retry-After", "Content-Disposition", "X-Request-Id"],
        max_age=7200,
    )


def _rest_routes(services: Services) -> list[BaseRoute]:
    by_path: dict[str, list[Operation]] = defaultdict(list)
    for operation in OPERATIONS:
        by_path[operation.path].append(operation)
    return [
        Route(path, Endpoint(services, operations).serve, methods=[o.method for o in operations])
        for path, operations in by_path.items()
    ]


async def _no_such_route(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.status_code == 405:
        message = f"This route does not take {request.method}."
        return refusal_response(Refusal(ErrorCode.METHOD_NOT_ALLOWED, message), error.headers)
    message = f"There is nothing here. See {request.scope.get('root_path', '')}/docs."
    return refusal_response(Refusal(ErrorCode.NOT_FOUND, message))


async def _fault(request: Request, error: Exception) -> Response:
    return refusal_response(Refusal(ErrorCode.INTERNAL, "Something went wrong in the server."))
