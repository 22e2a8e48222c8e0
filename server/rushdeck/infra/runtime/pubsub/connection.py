"""A non-blocking broker connection that reconnects by itself."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from typing import Any

from redis.asyncio import Connection

from rushdeck.infra.runtime.pubsub.url import CONNECT_TIMEOUT_S, FAILURES, BrokerUrl, cause_of

log = logging.getLogger(__name__)

Command = tuple[str | bytes, ...]

MAX_QUEUED_COMMANDS = 50_000
PING_EVERY_S = 2.0
"""A broker that is silent for two such periods counts as unreachable."""
RETRY_S = 0.5


class BrokerConnection:
    def __init__(
        self,
        url: BrokerUrl,
        purpose: str,
        *,
        on_change: Callable[[], None],
        on_reply: Callable[[Any], None] = lambda reply: None,
    ) -> None:
        self._url, self._purpose = url, purpose
        self._on_change, self._on_reply = on_change, on_reply
        self.is_up = False
        self.first_attempt_done = asyncio.Event()
        self._queued: list[Command] = []
        self._has_work = asyncio.Event()
        self._has_received = False
        self._is_reported_lost = False

    def send(self, *command: str | bytes) -> None:
        """Queue a command for the next write, or drop it if the broker is unreachable."""
        if self.is_up and len(self._queued) < MAX_QUEUED_COMMANDS:
            self._queued.append(command)
            self._has_work.set()

    async def stay_connected(self) -> None:
        while True:
            connection = self._url.connection()
            try:
                await self._use(connection)
            except* FAILURES as failures:
                if not self._is_reported_lost:
                    cause = cause_of(failures.exceptions[0])
                    log.warning("The broker is away for %s: %s", self._purpose, cause)
                self._is_reported_lost = True
            finally:
                self._set_state(up=False)
                with contextlib.suppress(*FAILURES):
                    await connection.disconnect(nowait=True)
            await asyncio.sleep(RETRY_S)

    async def _use(self, connection: Connection) -> None:
        async with asyncio.timeout(CONNECT_TIMEOUT_S):
            await connection.send_command("PING")
            await connection.read_response()
        if self._is_reported_lost:
            log.info("The broker is back for %s.", self._purpose)
        self._is_reported_lost = False
        self._set_state(up=True)
        async with asyncio.TaskGroup() as parts:
            parts.create_task(self._write(connection))
            parts.create_task(self._read(connection))
            parts.create_task(self._watch())

    def _set_state(self, *, up: bool) -> None:
        self.is_up, self._queued = up, []
        self.first_attempt_done.set()
        self._on_change()

    async def _write(self, connection: Connection) -> None:
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            commands, self._queued = self._queued, []
            await connection.send_packed_command(connection.pack_commands(commands))

    async def _read(self, connection: Connection) -> None:
        while True:
            # If it disconnected here, the next write would reconnect with no subscriptions.
            self._on_reply(await connection.read_response(disconnect_on_error=False))
            self._has_received = True

    async def _watch(self) -> None:
        silent_periods = 0
        while silent_periods < 2:
            self._has_received = False
            self.send("PING")
            await asyncio.sleep(PING_EVERY_S)
            silent_periods = 0 if self._has_received else silent_periods + 1
        raise ConnectionError("it has stopped answering")
