"""Telling watchers what was committed, in this process and, through a broker, in the others.

All of it is only a hint. What a watcher misses, it finds in the database.
"""

import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Protocol

import msgspec

from rushdeck.domain.race import SeatEvent

log = logging.getLogger(__name__)


class Broker(Protocol):
    """Publish and subscribe, a channel for each race. It may lose or repeat, but never fails."""

    def running(self, deliver: Callable[[str, bytes], None]) -> AbstractAsyncContextManager[None]:
        """While this lasts, `deliver` gets the race's id and the payload of each message."""

    async def subscribe(self, race_id: str) -> None:
        """Return when subscribed, or soon in any case."""

    def unsubscribe(self, race_id: str) -> None: ...

    def publish(self, race_id: str, payload: bytes) -> None: ...


class News(msgspec.Struct, gc=False):
    """One seat's new events, and the `time_ms` that they leave it with."""

    events: list[SeatEvent]
    time_ms: int


class _Notice(msgspec.Struct):
    origin: str
    news: News | None


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(_Notice).decode


class Bus:
    def __init__(self, broker: Broker | None, process_id: str) -> None:
        self.broker = broker
        self.listener: Callable[[str, News | None], None] = lambda race_id, news: None
        self._process_id = process_id

    def publish(self, race_id: str, news: News | None = None) -> None:
        """With no news, watchers read the race afresh."""
        self.listener(race_id, news)
        if self.broker:
            self.broker.publish(race_id, _encode(_Notice(self._process_id, news)))

    def deliver(self, race_id: str, payload: bytes) -> None:
        try:
            notice = _decode(payload)
        except msgspec.DecodeError:
            log.warning("Ignored a broker message that this version cannot read.")
            return
        if notice.origin != self._process_id:
            self.listener(race_id, notice.news)
