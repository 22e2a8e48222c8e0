"""Other people's servers, with `create_app`'s application in them."""

import asyncio
import contextlib
import socket
import sys

import uvicorn

from tests.support.process import ServerProcess


class HostProcess(ServerProcess):
    """The arguments of `python`, in which `{port}` is filled in."""

    def __init__(self, database_url, command, *, prefix="", env=None):
        super().__init__(database_url, env={"RUSHDECK_DATABASE_URL": database_url, **(env or {})})
        self._command = (sys.executable, *(str(word).format(port=self.port) for word in command))
        self.url += prefix
        self.http.base_url = self.url


@contextlib.asynccontextmanager
async def plain_uvicorn(app):
    """Yields its address. It runs on the test's own event loop."""
    server = uvicorn.Server(uvicorn.Config(app, lifespan="on", log_config=None))
    server.capture_signals = contextlib.nullcontext
    with socket.create_server(("127.0.0.1", 0)) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            await serving
