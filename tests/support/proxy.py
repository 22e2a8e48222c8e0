"""On loopback: a proxy that can lose answers and cut connections, and a server that is not ours."""

import asyncio
import contextlib


class Proxy:
    def __init__(self, server_url, prefix=""):
        self.loses_answers = False
        self._port = int(server_url.rpartition(":")[2])
        self._prefix = prefix
        self._transports = []
        self._tasks = []

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}{self._prefix}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()
        await asyncio.gather(*self._tasks)

    def cut(self):
        """Break every connection. New ones work, and lose nothing."""
        self.loses_answers = False
        while self._transports:
            self._transports.pop().abort()

    async def _serve(self, from_client, to_client):
        self._tasks.append(asyncio.current_task())
        self._transports.append(to_client.transport)
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
        await asyncio.gather(
            _pump(from_client, to_server, self._without_prefix),
            _pump(from_server, to_client, lambda data: b"" if self.loses_answers else data),
        )

    def _without_prefix(self, data):
        """It serves only under the prefix: any other request finds nothing."""
        if not self._prefix:
            return data
        data = data.replace(b" /api/", b" /outside/api/")
        return data.replace(f" {self._prefix}/".encode(), b" /")


async def _pump(reader, writer, change):
    with contextlib.suppress(OSError), contextlib.closing(writer):
        while data := await reader.read(2**16):
            writer.write(change(data))
            await writer.drain()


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
