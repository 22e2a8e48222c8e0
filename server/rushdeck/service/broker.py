"""The bus's broker, on Valkey's or Redis's publish and subscribe."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable
from typing import Any

from rushdeck.service import metrics
from rushdeck.service.broker_link import Link
from rushdeck.service.broker_url import CHANNEL_PREFIX, BrokerUrl

log = logging.getLogger(__name__)

SUBSCRIBE_PATIENCE_S = 0.25


class ValkeyBroker:
    def __init__(self, url: BrokerUrl) -> None:
        self._publishing = Link(url, "publishing", on_change=self._note_health)
        self._listening = Link(url, "listening", on_change=self._resubscribe, on_reply=self._hear)
        self._subscriptions: dict[str, asyncio.Event] = {}
        """The races wanted, each with whether the broker has confirmed it."""
        self._deliver: Callable[[str, bytes], None] = lambda race_id, payload: None

    @property
    def is_up(self) -> bool:
        return self._publishing.is_up and self._listening.is_up

    @contextlib.asynccontextmanager
    async def running(self, deliver: Callable[[str, bytes], None]) -> AsyncIterator[None]:
        self._deliver = deliver
        links = (self._publishing, self._listening)
        tasks = [asyncio.create_task(link.keep_up()) for link in links]
        try:
            for link in links:
                await link.first_try_over.wait()
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def subscribe(self, race_id: str) -> None:
        if race_id not in self._subscriptions:
            self._subscriptions[race_id] = asyncio.Event()
            self._listening.send("SUBSCRIBE", CHANNEL_PREFIX + race_id)
        if self._listening.is_up:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(SUBSCRIBE_PATIENCE_S):
                    await self._subscriptions[race_id].wait()

    def unsubscribe(self, race_id: str) -> None:
        if self._subscriptions.pop(race_id, None):
            self._listening.send("UNSUBSCRIBE", CHANNEL_PREFIX + race_id)

    def publish(self, race_id: str, payload: bytes) -> None:
        self._publishing.send("PUBLISH", CHANNEL_PREFIX + race_id, payload)

    def _resubscribe(self) -> None:
        self._note_health()
        if self._subscriptions:
            channels = (CHANNEL_PREFIX + race_id for race_id in self._subscriptions)
            self._listening.send("SUBSCRIBE", *channels)

    def _note_health(self) -> None:
        metrics.broker_away.set(not self.is_up)

    def _hear(self, reply: Any) -> None:
        match reply:
            case [b"message", channel, payload]:
                race_id = _race_of(channel)
                try:
                    self._deliver(race_id, payload)
                except Exception:  # One race's fault must not deafen the process to the rest.
                    log.exception("A broker message could not be used.", extra={"race": race_id})
            case [b"subscribe", channel, _] if _race_of(channel) in self._subscriptions:
                self._subscriptions[_race_of(channel)].set()


def _race_of(channel: bytes) -> str:
    return channel[len(CHANNEL_PREFIX) :].decode()
