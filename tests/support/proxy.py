"""On loopback: a TCP proxy that injects network faults, and a server that is not ours."""

import asyncio
import contextlib
import re
from urllib.parse import urlsplit

_REQUEST_LINE = re.compile(rb"\A([A-Z]+) (/\S*)( HTTP/1\.1\r\n)")
_COMMITTED = re.compile(rb"(COMMIT|INSERT 0 \d+)\0Z\0\0\0\x05I")
"""PostgreSQL's answer to a COMMIT, or to an INSERT that was its own transaction."""


class Proxy:
    """Stands in front of a test's own server, database or broker. `url` leads there through it.

    With a `prefix`, it serves HTTP under that path only, as a reverse proxy would.
    """

    def __init__(self, upstream_url, prefix=""):
        self.loses_answers = False
        self.loses_commit = lambda: False
        """Whether to close the connection just as PostgreSQL confirms a commit."""
        self.strays = []
        """Paths that were requested outside the prefix."""
        self.refused = []
        """The paths that were requested during an outage."""
        self._is_down = False
        self._websockets = set()
        self._upstream_url, self._port = upstream_url, urlsplit(upstream_url).port
        self._prefix = prefix
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._tasks, self._writers, self._silenced = [], set(), set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        port = self._listener.sockets[0].getsockname()[1]
        self.url = self._upstream_url.replace(f":{self._port}", f":{port}") + self._prefix
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()
        await asyncio.gather(*self._tasks)

    @contextlib.contextmanager
    def holding(self):
        """Nothing that a client sends gets through until the block ends."""
        self._flowing.clear()
        try:
            yield
        finally:
            self._flowing.set()

    @contextlib.contextmanager
    def outage(self):
        """Break every connection, and close each new one unanswered until the block ends."""
        self._is_down = True
        self.cut()
        try:
            yield
        finally:
            self._is_down = False

    def cut(self):
        """Break every connection, and drop what it was holding. New ones lose no answers."""
        self.loses_answers = False
        while self._writers:
            self._writers.pop().transport.abort()

    def repoint(self, upstream_url):
        """New connections go there and open ones stay, as after a change in the DNS."""
        self._port = urlsplit(upstream_url).port

    def fall_silent(self):
        """Connections now open pass nothing more, not even their closing, as after a power cut."""
        self._silenced |= self._writers

    def silence_websockets(self):
        """As `fall_silent`, but a page can still be loaded."""
        self._silenced |= self._websockets

    async def _serve(self, from_client, to_client):
        self._tasks.append(asyncio.current_task())
        self._writers.add(to_client)
        if self._is_down:
            return await self._refuse(from_client, to_client)
        try:
            from_upstream, to_upstream = await asyncio.open_connection("127.0.0.1", self._port)
        except ConnectionError:
            return to_client.close()
        self._writers.add(to_upstream)
        if not self._listener.is_serving():
            return self.cut()
        await asyncio.gather(
            self._forward(self._requests(from_client, to_client, to_upstream), to_upstream),
            self._forward(self._answers(from_upstream), to_client),
        )

    async def _refuse(self, reader, writer):
        with contextlib.suppress(OSError):
            if line := _REQUEST_LINE.match(await reader.readline()):
                self.refused.append(line[2].decode())
        writer.transport.abort()

    async def _forward(self, chunks, writer):
        with contextlib.suppress(OSError):
            async for data in chunks:
                if writer not in self._silenced and not writer.is_closing():
                    writer.write(data)
        if writer not in self._silenced:
            writer.close()

    async def _requests(self, reader, *writers):
        while data := await reader.read(2**16):
            if b"\r\nUpgrade: websocket\r\n" in data:
                self._websockets.update(writers)
            await self._flowing.wait()
            yield _REQUEST_LINE.sub(self._strip_prefix, data)

    async def _answers(self, reader):
        while data := await reader.read(2**16):
            if _COMMITTED.search(data) and self.loses_commit():
                return
            if not self.loses_answers:
                yield data

    def _strip_prefix(self, line):
        method, path, version = line.groups()
        if not path.startswith(f"{self._prefix}/".encode()):
            self.strays.append(path)
            path = b"/outside" + path
        return method + b" " + path.removeprefix(self._prefix.encode()) + version


@contextlib.asynccontextmanager
async def answering(head, *bodies):
    """The URL of a server that sends each body in turn, and the last for ever.

    Each is said to be as long as the last, so a shorter one is an answer that was cut off.
    """
    waiting = list(bodies)

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        body = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        fields = b"Connection: close\r\nContent-Length: %d" % len(bodies[-1])
        writer.write(b"HTTP/1.1 %b\r\n%b\r\n\r\n%b" % (head, fields, body))
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
