"""Broker URLs, as people write them, and whether a broker answers at one."""

import asyncio
import os
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from redis import AuthenticationError, RedisError
from redis.asyncio import Connection, SSLConnection

CHANNEL_PREFIX = "rushdeck:"
CONNECT_TIMEOUT_S = 5
FAILURES = (RedisError, OSError)

_USES_TLS = {"redis": False, "valkey": False, "rediss": True, "valkeys": True}
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_EXAMPLE = "Write it like valkey://:password@host:6379 or redis://host."


class BrokerError(Exception):
    """The broker cannot be used. The message is one line for the operator, with no password."""


@dataclass(frozen=True)
class BrokerUrl:
    scheme: str
    host: str
    port: int
    options: dict[str, Any] = field(repr=False)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}"

    def connection(self) -> Connection:
        """A new, unopened connection. Timeouts and retries are left to the caller."""
        kind = SSLConnection if _USES_TLS[self.scheme] else Connection
        return kind(host=self.host, port=self.port, socket_timeout=None, protocol=2, **self.options)


def parse_broker_url(text: str) -> BrokerUrl:
    """A database number is ignored, since channels belong to the whole server."""
    try:
        parts = urlsplit(text.strip())
        if "@" in parts.path + parts.query + parts.fragment:  # A password spilled over.
            raise BrokerError("In a broker URL, write a password's / ? and # as %2F %3F and %23.")
        host, port = parts.hostname, parts.port or 6379
    except ValueError:
        host = None
    if not host:
        raise BrokerError(f"The broker URL cannot be read. {_EXAMPLE}")
    if parts.scheme not in _USES_TLS:
        raise BrokerError(f"The broker is Valkey or Redis, not {parts.scheme}. {_EXAMPLE}")
    options = dict(parse_qsl(parts.query))
    if options.keys() - set(_TLS_OPTIONS if _USES_TLS[parts.scheme] else ()):
        known = ", ".join(_TLS_OPTIONS)
        raise BrokerError(f"A broker URL takes only these options, and only with TLS: {known}.")
    for option, path in options.items():
        if not os.access(path, os.R_OK):
            raise BrokerError(f"The broker URL's {option} names a file that cannot be read.")
    login = {"username": parts.username, "password": parts.password}
    options |= {name: unquote(value) for name, value in login.items() if value}
    return BrokerUrl(parts.scheme, host, port, options)


async def check_broker(url: BrokerUrl) -> None:
    """Raise BrokerError unless it lets us publish and subscribe."""
    connection, channel = url.connection(), CHANNEL_PREFIX + "race:check"
    try:
        async with asyncio.timeout(CONNECT_TIMEOUT_S):
            for command in (("PUBLISH", channel, ""), ("SUBSCRIBE", channel)):
                await connection.send_command(*command)
                await connection.read_response()
    except FAILURES as failure:
        raise BrokerError(f"Cannot use the broker {url}: {cause_of(failure)}") from None
    finally:
        await connection.disconnect(nowait=True)


def cause_of(failure: BaseException) -> str:
    if isinstance(failure, AuthenticationError):
        return "the password is wrong or missing"
    if isinstance(failure, TimeoutError):
        return f"no answer within {CONNECT_TIMEOUT_S} s"
    if isinstance(failure.__cause__, ConnectionRefusedError):
        return "the connection was refused"
    return (str(failure).strip() or type(failure).__name__).splitlines()[0]
