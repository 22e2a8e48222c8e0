"""A TCP relay in front of a test's own database or broker, for faults of the network."""

import asyncio
import contextlib
import re
from urllib.parse import urlsplit

_COMMITTED = re.compile(rb"(COMMIT|INSERT 0 \d+)\0Z\0\0\0\x05I")
"""The answer to a COMMIT, or to an INSERT that was its own transaction."""


class Relay:
    """`url` is the given one, by way of the relay."""

    def __init__(self, url):
        self._target_url, self._target_port = url, urlsplit(url).port
        self._pairs = []
        self._silenced = set()
        self._is_closed = False
        self.loses_commit = lambda: False
        """Whether to cut the connection just as PostgreSQL confirms a commit."""

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        port = self._server.sockets[0].getsockname()[1]
        self.url = self._target_url.replace(f":{self._target_port}", f":{port}")
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self._is_closed = True
        for _, *writers in self._pairs:
            for writer in writers:
                writer.transport.abort()
        await asyncio.gather(*(task for task, *_ in self._pairs))

    def fall_silent(self):
        """Connections now open pass nothing more, not even their closing, as after a power cut."""
        self._silenced.update(task for task, *_ in self._pairs)

    async def _relay(self, from_client, to_client):
        try:
            from_target, to_target = await asyncio.open_connection("127.0.0.1", self._target_port)
        except ConnectionError:
            return to_client.close()
        if self._is_closed:
            to_client.close()
            return to_target.close()
        task = asyncio.current_task()
        self._pairs.append((task, to_client, to_target))

        async def pump(reader, writer):
            with contextlib.suppress(ConnectionError):
                while data := await reader.read(65536):
                    if reader is from_target and _COMMITTED.search(data) and self.loses_commit():
                        break
                    if task not in self._silenced:
                        writer.write(data)
            if task not in self._silenced:
                to_client.close()
                to_target.close()

        await asyncio.gather(pump(from_client, to_target), pump(from_target, to_client))
