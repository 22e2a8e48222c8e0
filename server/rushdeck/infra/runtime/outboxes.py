"""How many bytes may wait for a socket to read them."""

from weakref import WeakValueDictionary

from rushdeck.infra.runtime.limits import Limits


class AddressOutboxes:
    """One address's sockets. Those that have fallen behind share its allowance equally."""

    __slots__ = ("__weakref__", "_limits", "stalled")

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.stalled: set[object] = set()

    @property
    def max_bytes_each(self) -> int:
        share = self._limits.max_outbox_bytes_per_address // max(1, len(self.stalled))
        return min(self._limits.max_outbox_bytes, share)


class Outboxes:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._addresses: WeakValueDictionary[str, AddressOutboxes] = WeakValueDictionary()

    def of(self, address: str) -> AddressOutboxes:
        return self._addresses.setdefault(address, AddressOutboxes(self._limits))
