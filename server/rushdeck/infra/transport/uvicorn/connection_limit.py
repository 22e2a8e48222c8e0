"""The limit on one address's TCP connections."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from ipaddress import ip_address, ip_network

from rushdeck.infra.transport.client_address import address_of_host

Release = Callable[[], None]


class ConnectionLimit:
    def __init__(self, most: int, trusted_proxies: str) -> None:
        """`trusted_proxies` is as `parse_proxies` returns it."""
        self.most = most
        networks = "0.0.0.0/0,::/0" if trusted_proxies == "*" else trusted_proxies
        self._proxies = [ip_network(each) for each in networks.split(",") if each]
        self._open: Counter[str] = Counter()

    def take(self, host: str) -> Release | None:
        """Count a connection until the result is called. None if its address is at the limit."""
        peer = ip_address(host)
        if any(peer in network for network in self._proxies):  # All its clients share its address.
            return uncounted
        address = address_of_host(host)
        if self._open[address] >= self.most:
            return None
        self._open[address] += 1
        return partial(self._release, address)

    def _release(self, address: str) -> None:
        self._open[address] -= 1
        if not self._open[address]:
            del self._open[address]


def uncounted() -> None:
    """The release of a connection that was not counted."""
