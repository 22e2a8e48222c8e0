"""Topics that reach this process's subscribers and, through a broker, other processes'.

A message is only a hint, and may be lost or repeated. What a subscriber misses, it must be able to
find in the database.
"""

import contextlib
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager
from typing import Any, Generic, Protocol, TypeVar

import msgspec

from rushdeck.infra.common.topic import Topic

log = logging.getLogger(__name__)

T = TypeVar("T")


class Broker(Protocol):
    """Publish and subscribe between processes. It may lose or repeat, but never raises."""

    def running(self, deliver: Callable[[str, bytes], None]) -> AbstractAsyncContextManager[None]:
        """While this lasts, `deliver` gets the channel and the payload of each message."""

    async def subscribe(self, channel: str) -> None:
        """Return when subscribed, or soon in any case."""

    def unsubscribe(self, channel: str) -> None: ...

    def publish(self, channel: str, payload: bytes) -> None: ...


class _Envelope(msgspec.Struct, Generic[T]):
    """Releases share a broker during a rolling upgrade, so these names are fixed."""

    origin: str
    message: T | None = msgspec.field(name="news")


_encode = msgspec.json.Encoder().encode


class BusTopic(Generic[T]):
    """Messages about one kind of thing, with a broker channel for each key: `<name>:<key>`.

    A message of None says only that the thing has changed.
    """

    def __init__(self, name: str, message: type[T], broker: Broker | None, origin: str) -> None:
        self._prefix, self._broker, self._origin = f"{name}:", broker, origin
        self._decode = msgspec.json.Decoder(_Envelope[message]).decode  # type: ignore[valid-type]
        self._local: Topic[[str, T | None]] = Topic()
        self._followers: dict[str, set[object]] = {}

    @property
    def has_broker(self) -> bool:
        """Whether other processes may be serving the same database."""
        return self._broker is not None

    def subscribe(self, subscriber: Callable[[str, T | None], None]) -> None:
        """`subscriber` gets every message of this process, and others' for the keys followed."""
        self._local.subscribe(subscriber)

    async def follow(self, key: str, follower: object) -> None:
        """Receive other processes' messages about `key`, until its last follower has left."""
        if self._broker:
            self._followers.setdefault(key, set()).add(follower)
            await self._broker.subscribe(self._prefix + key)

    def unfollow(self, key: str, follower: object) -> None:
        if self._broker and key in self._followers:
            self._followers[key].discard(follower)
            if not self._followers[key]:
                del self._followers[key]
                self._broker.unsubscribe(self._prefix + key)

    def publish(self, key: str, message: T | None = None) -> None:
        self._local.publish(key, message)
        if self._broker:
            self._broker.publish(self._prefix + key, _encode(_Envelope(self._origin, message)))

    def deliver(self, key: str, payload: bytes) -> None:
        """Pass on what the broker has brought."""
        try:
            envelope = self._decode(payload)
        except msgspec.DecodeError:
            log.warning("Ignored a broker message that this version cannot read.")
            return
        if envelope.origin != self._origin:
            self._local.publish(key, envelope.message)


class Bus:
    def __init__(self, broker: Broker | None, process_id: str) -> None:
        self._broker, self._process_id = broker, process_id
        self._topics: dict[str, BusTopic[Any]] = {}

    def topic(self, name: str, message: type[T]) -> BusTopic[T]:
        """The same topic for every caller who gives this name."""
        if name not in self._topics:
            self._topics[name] = BusTopic(name, message, self._broker, self._process_id)
        return self._topics[name]

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with (
            self._broker.running(self._deliver) if self._broker else contextlib.nullcontext()
        ):
            yield

    def _deliver(self, channel: str, payload: bytes) -> None:
        name, _, key = channel.partition(":")
        self._topics[name].deliver(key, payload)
