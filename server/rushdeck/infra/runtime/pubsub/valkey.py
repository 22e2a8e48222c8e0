"""The bus's broker, on Valkey's or Redis's publish and subscribe."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable
from typing import Any

from rushdeck.infra.runtime import metrics
from rushdeck.infra.runtime.pubsub.connection import BrokerConnection
from rushdeck.infra.runtime.pubsub.url import CHANNEL_PREFIX, BrokerUrl

log = logging.getLogger(__name__)

SUBSCRIBE_TIMEOUT_S = 0.25


class ValkeyBroker:
    def __init__(self, url: BrokerUrl) -> None:
        self._publishing = BrokerConnection(url, "publishing", on_change=self._note_health)
        self._listening = BrokerConnection(
            url, "listening", on_change=self._resubscribe, on_reply=self._on_reply
        )
        self._subscriptions: dict[str, asyncio.Event] = {}
        """The channels wanted, each with whether the broker has confirmed it."""
        self._deliver: Callable[[str, bytes], None] = lambda channel, payload: None

    @property
    def is_up(self) -> bool:
        return self._publishing.is_up and self._listening.is_up

    @contextlib.asynccontextmanager
    async def running(self, deliver: Callable[[str, bytes], None]) -> AsyncIterator[None]:
        self._deliver = deliver
        connections = (self._publishing, self._listening)
        tasks = [asyncio.create_task(connection.stay_connected()) for connection in connections]
        try:
            for connection in connections:
                await connection.first_attempt_done.wait()
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def subscribe(self, channel: str) -> None:
        if channel not in self._subscriptions:
            self._subscriptions[channel] = asyncio.Event()
            self._listening.send("SUBSCRIBE", CHANNEL_PREFIX + channel)
        if self._listening.is_up:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(SUBSCRIBE_TIMEOUT_S):
                    await self._subscriptions[channel].wait()

    def unsubscribe(self, channel: str) -> None:
        if self._subscriptions.pop(channel, None):
            self._listening.send("UNSUBSCRIBE", CHANNEL_PREFIX + channel)

    def publish(self, channel: str, payload: bytes) -> None:
        self._publishing.send("PUBLISH", CHANNEL_PREFIX + channel, payload)

    def _resubscribe(self) -> None:
        self._note_health()
        if self._subscriptions:
            channels = (CHANNEL_PREFIX + channel for channel in self._subscriptions)
            self._listening.send("SUBSCRIBE", *channels)

    def _note_health(self) -> None:
        metrics.broker_unreachable.set(not self.is_up)

    def _on_reply(self, reply: Any) -> None:
        match reply:
            case [b"message", prefixed, payload]:
                channel = _without_prefix(prefixed)
                try:
                    self._deliver(channel, payload)
                except Exception:  # One message's fault must not stop the rest.
                    log.exception("A broker message could not be used.", extra=_log_fields(channel))
            case [b"subscribe", channel, _] if _without_prefix(channel) in self._subscriptions:
                self._subscriptions[_without_prefix(channel)].set()


def _without_prefix(channel: bytes) -> str:
    return channel[len(CHANNEL_PREFIX) :].decode()


def _log_fields(channel: str) -> dict[str, str]:
    """`race:abc` is logged as race=abc, like any other line about that race."""
    topic, _, key = channel.partition(":")
    return {topic: key}
