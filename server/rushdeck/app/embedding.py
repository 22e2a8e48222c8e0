"""Rushdeck as an ordinary ASGI application, for other servers and other people's sites."""

import asyncio
import contextlib
import logging
import os
from collections.abc import AsyncIterator

from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from rushdeck.app.asgi import app_for_any_server
from rushdeck.app.settings import Settings, read_settings
from rushdeck.app.startup import open_services
from rushdeck.features.live.service.wire import encode
from rushdeck.infra.runtime.pubsub.url import check_broker
from rushdeck.infra.transport.responses import refusal_response
from rushdeck.protocol import CloseCode, Error, ErrorCode, Refusal

log = logging.getLogger(__name__)

NOT_RUNNING = (
    "Rushdeck's lifespan is not running. An application that mounts it must run that, as in "
    "`Starlette(routes=[Mount(path, rushdeck)], lifespan=rushdeck.lifespan)`, and a TestClient "
    "must be used in a `with` block."
)


def create_app(*, database_url: str | None = None, **settings: object) -> "App":
    """Make the application. Nothing is opened until its lifespan starts.

    A setting has the name of an option of `rushdeck serve`, as in `pool_size=10`. One that is left
    out, or None, comes from the environment. Raises TypeError for an unknown setting, and
    ValueError for a bad value.
    """
    return App(read_settings({"database_url": database_url, **settings}, os.environ))


class App:
    """An ASGI application, which runs on asyncio."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._app: ASGIApp | None = None
        self.router = Router(lifespan=self.lifespan)
        """Has only the lifespan, which some hosts look for at `router.lifespan_context`."""

    @contextlib.asynccontextmanager
    async def lifespan(self, host: object = None) -> AsyncIterator[None]:
        """Migrate and open the database, and run races until the end of the block.

        A server does this by itself. An application that mounts this one passes it on as its own
        `lifespan`, or enters it there.
        """
        _require_asyncio()
        if self._app:
            raise RuntimeError("Rushdeck's lifespan is already running.")
        if self._settings.broker_url:
            await check_broker(self._settings.broker_url)

        def on_lock_lost() -> None:
            # `rushdeck serve` exits, but this process is not ours to end.
            log.error("Another Rushdeck server has taken the database, so this one has stopped.")
            services.scheduler.spawn(services.drain())

        async with open_services(self._settings, on_lock_lost) as services, services.running():
            self._app = app_for_any_server(services, self._settings.origins)
            try:
                yield
            finally:
                self._app = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.router.lifespan(scope, receive, send)
        else:
            # The parameters of a mount such as `/clubs/{club}/games` are the host's own.
            await (self._app or _not_running)({**scope, "path_params": {}}, receive, send)


def _require_asyncio() -> None:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        raise RuntimeError("Rushdeck runs on asyncio, not on trio or another library.") from None


async def _not_running(scope: Scope, receive: Receive, send: Send) -> None:
    log.error(NOT_RUNNING)
    refusal = Refusal(ErrorCode.INTERNAL, NOT_RUNNING)
    if scope["type"] == "http":
        return await refusal_response(refusal)(scope, receive, send)
    websocket = WebSocket(scope, receive, send)
    await websocket.accept()
    await websocket.send_text(encode(Error(refusal.code, refusal.message)).decode())
    await websocket.close(CloseCode.TRY_LATER.value)
