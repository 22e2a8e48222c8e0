"""The address that a client's limits are counted against."""

from ipaddress import IPv6Address, IPv6Network

from starlette.requests import HTTPConnection


def address_of(connection: HTTPConnection) -> str:
    return address_of_host(connection.client.host if connection.client else "unknown")


def address_of_host(host: str) -> str:
    """An IPv6 subscriber has a whole /64, so that counts as one address."""
    if ":" not in host:
        return host
    try:
        address = IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
