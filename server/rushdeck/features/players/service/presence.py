"""Which players this process has seen lately."""

from collections.abc import Callable, Iterable


class Presence:
    """Requests and sockets report here, and the heartbeat stores what has been collected."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._sources: list[Callable[[], Iterable[str]]] = []

    def saw(self, *player_ids: str) -> None:
        self._seen.update(player_ids)

    def add_source(self, connected: Callable[[], Iterable[str]]) -> None:
        """`connected` lists players who count as present for as long as a socket stays open."""
        self._sources.append(connected)

    def collect(self) -> list[str]:
        """The players seen since the last call, and those connected now."""
        seen, self._seen = self._seen, set()
        return list(seen.union(*(connected() for connected in self._sources)))
