"""Broker URLs, as people write them, and whether a broker answers at one."""

import asyncio
import os
import ssl
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from redis import AuthenticationError, RedisError
from redis import ConnectionError as RedisConnectionError
from redis.asyncio import Connection, SSLConnection

CHANNEL_PREFIX = "rushdeck:"
CONNECT_TIMEOUT_S = 5
FAILURES = (RedisError, OSError)

_USES_TLS = {"redis": False, "valkey": False, "rediss": True, "valkeys": True}
_TLS_PATHS = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")
_TLS_CHOICES: dict[str, dict[str, object]] = {
    "ssl_cert_reqs": {"required": "required", "optional": "optional", "none": "none"},
    "ssl_check_hostname": {"true": True, "false": False, "yes": True, "no": False}
    | {"1": True, "0": False},
}
_TLS_OPTIONS = (*_TLS_PATHS, *_TLS_CHOICES, "ssl_password")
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
        options = {"host": self.host, "port": self.port, "socket_timeout": None, **self.options}
        if not _USES_TLS[self.scheme]:
            return Connection(protocol=2, **options)
        # Python 3.13 turned this check on, and it refuses an authority from a plain `openssl req`.
        lenient = [ssl.VERIFY_X509_STRICT]
        return SSLConnection(protocol=2, ssl_exclude_verify_flags=lenient, **options)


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
    options: dict[str, Any] = dict(parse_qsl(parts.query))
    options.pop("db", None)
    if options.keys() - set(_TLS_OPTIONS if _USES_TLS[parts.scheme] else ()):
        known = ", ".join(_TLS_OPTIONS)
        raise BrokerError(f"A broker URL takes only these options, and only with TLS: {known}.")
    options = {name: _tls_option(name, value) for name, value in options.items()}
    login = {"username": parts.username, "password": parts.password}
    options |= {name: unquote(value) for name, value in login.items() if value}
    return BrokerUrl(parts.scheme, host, port, options)


def _tls_option(name: str, text: str) -> object:
    if name in _TLS_PATHS and not os.access(text, os.R_OK):
        raise BrokerError(f"The broker URL's {name} names a file that cannot be read.")
    if choices := _TLS_CHOICES.get(name):
        choice = text.lower().removeprefix("cert_")  # Celery's URLs have CERT_REQUIRED.
        if choice not in choices:
            raise BrokerError(f"The broker URL's {name} is one of: {', '.join(choices)}.")
        return choices[choice]
    return text


async def check_broker(url: BrokerUrl) -> None:
    """Raise BrokerError unless it lets us publish and subscribe."""
    connection, channel = url.connection(), CHANNEL_PREFIX + "race:check"
    try:
        async with asyncio.timeout(CONNECT_TIMEOUT_S):
            for command in (("PUBLISH", channel, ""), ("SUBSCRIBE", channel)):
                await connection.send_command(*command)
                await connection.read_response()
    except FAILURES as failure:
        cause = cause_of(failure)
        if advice := _advice(url, failure):
            cause = f"{cause.rstrip('.')}. {advice}"
        raise BrokerError(f"Cannot use the broker {url}: {cause}") from None
    finally:
        await connection.disconnect(nowait=True)


def _advice(url: BrokerUrl, failure: BaseException) -> str | None:
    root = failure.__cause__ or failure.__context__
    if isinstance(failure, AuthenticationError):
        lacks_colon = "username" in url.options and "password" not in url.options
        return (
            f"Write a password after a colon: {url.scheme}://:password@host."
            if lacks_colon
            else None
        )
    if isinstance(root, ssl.SSLCertVerificationError):
        return "Name its authority with ?ssl_ca_certs=FILE, and use the host in its certificate."
    if _USES_TLS[url.scheme]:
        is_silent = isinstance(failure, TimeoutError)
        return f"If it has no TLS, write {url.scheme[:-1]}://." if is_silent else None
    has_hung_up = root is None or isinstance(root, ConnectionResetError)
    if isinstance(failure, RedisConnectionError) and has_hung_up:
        return f"If it expects TLS, write {url.scheme}s://."
    return None


def cause_of(failure: BaseException) -> str:
    if isinstance(failure, AuthenticationError):
        return "the password is wrong or missing"
    if isinstance(failure, TimeoutError):
        return f"no answer within {CONNECT_TIMEOUT_S} s"
    if isinstance(failure.__cause__, ConnectionRefusedError):
        return "the connection was refused"
    return (str(failure).strip() or type(failure).__name__).splitlines()[0]
