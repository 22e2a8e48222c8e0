"""Publish and subscribe inside one process."""

from collections.abc import Callable
from typing import Generic, ParamSpec

P = ParamSpec("P")


class Topic(Generic[P]):
    """Subscribers are called at once, in the order in which they subscribed."""

    def __init__(self) -> None:
        self._subscribers: list[Callable[P, None]] = []

    def subscribe(self, subscriber: Callable[P, None]) -> None:
        self._subscribers.append(subscriber)

    def publish(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for subscriber in self._subscribers:
            subscriber(*args, **kwargs)
