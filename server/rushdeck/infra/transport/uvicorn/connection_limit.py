"""The limit on one address's TCP connections, and the pace at which new ones are read."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from ipaddress import ip_address, ip_network

from rushdeck.infra.transport.client_address import address_of_host

Release = Callable[[], None]

UNPACED_BURST = 16
FIRST_READ_S = 0.0004
"""About what parsing and routing a request takes, before any queue has a say."""


class ConnectionLimit:
    def __init__(self, most: int, trusted_proxies: str, percent: int = 100) -> None:
        """`trusted_proxies` is as `parse_proxies` returns it.

        `percent` is the share of the time that one address's new connections may take.
        """
        self.most = most
        networks = "0.0.0.0/0,::/0" if trusted_proxies == "*" else trusted_proxies
        self._proxies = [ip_network(each) for each in networks.split(",") if each]
        self._open: Counter[str] = Counter()
        self._gap_s = FIRST_READ_S * 100 / percent if percent < 100 else 0
        self._paced_until: dict[str, float] = {}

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

    def first_read_delay_s(self, host: str, now: float) -> float:
        """How long a connection's first bytes wait. Hundreds parsed at once would stall play."""
        address = address_of_host(host)
        if address not in self._open:
            return 0
        # Connections that have already gone hold up nobody.
        longest = now + self._open[address] * self._gap_s
        until = min(longest, max(now, self._paced_until.get(address, now)) + self._gap_s)
        self._paced_until[address] = until
        return max(0, until - now - UNPACED_BURST * self._gap_s)

    def _release(self, address: str) -> None:
        self._open[address] -= 1
        if not self._open[address]:
            del self._open[address]
            self._paced_until.pop(address, None)


def uncounted() -> None:
    """The release of a connection that was not counted."""
