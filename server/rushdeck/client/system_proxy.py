"""The system's proxy settings. They may hold a password, so no message repeats them."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from urllib.request import getproxies, proxy_bypass

import httpx
from websockets.exceptions import InvalidProxy
from websockets.proxy import get_proxy, parse_proxy
from websockets.uri import parse_uri

from rushdeck.client.errors import Unreachable

REQUEST_ERRORS: tuple[type[Exception], ...] = (httpx.RequestError,)
if find_spec("socksio"):  # httpx lets its errors through, as when the proxy is of another kind.
    REQUEST_ERRORS += (import_module("socksio").SOCKSError,)

_NEEDS_SOCKS = (
    "The proxy settings name a SOCKS proxy. "
    "Run `pip install socksio python-socks`, or unset ALL_PROXY and HTTPS_PROXY."
)
_UNREADABLE = (
    "ALL_PROXY, HTTPS_PROXY, HTTP_PROXY or NO_PROXY cannot be read. "
    "Write a proxy like http://host:3128 or socks5://host:1080."
)


@contextmanager
def reading_proxy_settings() -> Iterator[None]:
    """Wrap the making of an httpx client, which is when it reads them."""
    try:
        yield
    except ImportError:
        raise Unreachable(_NEEDS_SOCKS) from None
    except (ValueError, httpx.InvalidURL, InvalidProxy):
        raise Unreachable(_UNREADABLE) from None


def socket_proxy(url: str) -> str | None:
    """The proxy for a WebSocket. Unlike httpx, websockets ignores ALL_PROXY and needs a scheme."""
    uri = parse_uri(url)
    if proxy_bypass(f"{uri.host}:{uri.port}"):
        return None
    if not (proxy := get_proxy(uri) or getproxies().get("all")):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    with reading_proxy_settings():
        is_socks = parse_proxy(proxy).scheme.startswith("socks")
    if is_socks and not find_spec("python_socks"):
        raise Unreachable(_NEEDS_SOCKS)
    return proxy
