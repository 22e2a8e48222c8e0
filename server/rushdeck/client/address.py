"""A server's address, as people type it."""

import os
import ssl
from dataclasses import dataclass
from functools import cache
from ipaddress import ip_address
from typing import Self
from urllib.parse import quote

import httpx

from rushdeck.client.errors import BadAddress, Unreachable

DEFAULT_SERVER = "http://127.0.0.1:8000"
API_PREFIX = "/api/v1"
_BEFORE_AN_ADDRESS, _AFTER_AN_ADDRESS = "<(\"'`*\u201c\u2018«", ">)\"'`*\u201d\u2019».,;!"
"""What a sentence or a chat program puts around one."""


@dataclass(frozen=True)
class Address:
    base_url: str
    """Scheme, host and any path prefix, with no slash at the end."""
    is_loopback: bool

    @classmethod
    def parse(cls, typed: str) -> Self:
        """Parse an address. The scheme is optional, and a trailing `/` or `/api/v1` is ignored."""
        url = parse_url(typed)
        prefix = url.raw_path.decode().partition("?")[0].rstrip("/").removesuffix(API_PREFIX)
        return cls(f"{url.scheme}://{url.netloc.decode()}{prefix}", is_loopback(url.host))

    def api_url(self, *segments: object) -> str:
        path = "/".join(quote(str(segment), safe="", errors="replace") for segment in segments)
        return f"{self.base_url}{API_PREFIX}/{path}"

    def socket_url(self, race_id: str) -> str:
        return "ws" + self.api_url("races", race_id, "ws").removeprefix("http")


def parse_url(typed: str) -> httpx.URL:
    """Parse a URL. With no scheme, a remote host name gets https, so that tokens are encrypted."""
    text = typed.strip().lstrip(_BEFORE_AN_ADDRESS).rstrip(_AFTER_AN_ADDRESS)
    try:
        url = httpx.URL(text if "://" in text else f"http://{text}")
        host = url.host
    except (httpx.InvalidURL, UnicodeError) as error:
        raise BadAddress(f"That is not a server's address: {error}") from error
    if url.userinfo:
        raise BadAddress("A server's address takes no user name or password.")
    if url.scheme not in ("http", "https") or not host or not 0 <= (url.port or 0) <= 65535:
        raise BadAddress(f"{text[:80]!r} is not a server's address, like {DEFAULT_SERVER}.")
    if "://" not in text and not is_loopback(host) and not _is_ip(host):
        return httpx.URL(f"https://{text}")
    return url


def is_loopback(host: str) -> bool:
    if _is_ip(host):
        # A server that listens on 0.0.0.0 prints that, and people paste it.
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host == "localhost" or host.endswith(".localhost")


def _is_ip(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


@cache
def tls_context() -> ssl.SSLContext:
    """The TLS context that all clients share, because loading the certificates is slow."""
    try:
        context = httpx.create_ssl_context()
    except OSError as error:
        raise Unreachable(f"SSL_CERT_FILE must name a file of certificates: {error}.") from error
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        # Python 3.13 turned this check on, and it refuses an authority from a plain `openssl req`.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
