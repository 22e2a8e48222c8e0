"""A reverse proxy that serves the site under a path prefix, and can hold traffic back or cut it."""

import asyncio
import contextlib
import re
from urllib.parse import urlsplit

PREFIX = "/solitaire"
_REQUEST_LINE = re.compile(rb"\A([A-Z]+) (/\S*)( HTTP/1\.1\r\n)")


class Proxy:
    def __init__(self, upstream_url):
        self._port = urlsplit(upstream_url).port
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._connections = set()
        self.strays = []
        """Paths that were asked for outside the prefix."""

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}{PREFIX}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        await self.cut()
        await self._listener.wait_closed()

    @contextlib.contextmanager
    def holding(self):
        """Nothing that the browser sends gets through until the block ends."""
        self._flowing.clear()
        try:
            yield
        finally:
            self._flowing.set()

    async def cut(self):
        """Drop every connection, with whatever it was holding."""
        for task in self._connections:
            task.cancel()
        await asyncio.gather(*self._connections)

    async def _serve(self, browser_reader, browser_writer):
        self._connections.add(asyncio.current_task())
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.ExitStack() as stack:
            stack.callback(browser_writer.close)
            server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self._port)
            stack.callback(server_writer.close)
            await asyncio.gather(
                self._pass_requests(browser_reader, server_writer),
                self._pass_answers(server_reader, browser_writer),
            )

    async def _pass_requests(self, reader, writer):
        while data := await reader.read(65536):
            await self._flowing.wait()
            writer.write(_REQUEST_LINE.sub(self._strip_prefix, data))
        writer.close()

    async def _pass_answers(self, reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()

    def _strip_prefix(self, line):
        method, path, version = line.groups()
        if not path.startswith(f"{PREFIX}/".encode()):
            self.strays.append(path)
        return method + b" " + path.removeprefix(PREFIX.encode()) + version
