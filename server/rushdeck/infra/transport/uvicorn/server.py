"""uvicorn, set up with our own protocol classes and shutdown."""

import contextlib
import socket
import sys
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from ipaddress import ip_network

import uvicorn
from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp

from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.transport.origins import Origins
from rushdeck.infra.transport.request_log import RequestLog
from rushdeck.infra.transport.uvicorn.connection_limit import ConnectionLimit
from rushdeck.infra.transport.uvicorn.http_protocol import HttpConnection
from rushdeck.infra.transport.uvicorn.websocket_protocol import SocketWire

GRACEFUL_SHUTDOWN_S = 3
# Longer than clients and proxies keep an idle connection, so that we never close first.
KEEP_ALIVE_S = 75
BACKLOG = 4096
LOOPBACK = "127.0.0.1,::1"


@dataclass(frozen=True)
class HttpSettings:
    origins: Origins = field(default_factory=Origins)
    root_path: str = ""
    """The prefix that a proxy serves us under, and strips."""
    trusted_proxies: str = LOOPBACK
    """Those whose X-Forwarded-For is believed. See `parse_proxies`."""


def parse_proxies(text: str) -> str:
    """Check a list of addresses and networks: uvicorn would silently ignore a mistyped one."""
    entries = text.replace(",", " ").split()
    if entries in (["*"], ["none"]):
        return "*" if entries == ["*"] else ""
    networks = []
    for entry in entries:
        try:
            networks.append(str(ip_network(entry, strict=False)))
        except ValueError:
            raise ValueError(f"{entry!r} is not an address or a network like 10.0.0.0/8") from None
    return ",".join(networks)


def raise_open_file_limit() -> None:
    """A socket is a file, and many systems allow only 1,024 until asked for more."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS has no hard limit to speak of, yet refuses more than it likes.
    for wanted in (hard, 1_048_576, 65_536, 10_240):
        if wanted > soft > 0:
            with contextlib.suppress(ValueError, OSError):
                return resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


class Server(uvicorn.Server):
    def __init__(
        self,
        app: ASGIApp,
        settings: HttpSettings,
        limits: Limits,
        drain: Callable[[], Awaitable[None]],
    ) -> None:
        self._drain = drain
        most, proxies = limits.max_connections_per_address, settings.trusted_proxies
        http = partial(
            HttpConnection,
            request_timeout_s=limits.request_timeout_s,
            admitted=ConnectionLimit(most, proxies, limits.max_percent_per_address),
            refused=ConnectionLimit(most, proxies),
        )
        super().__init__(
            uvicorn.Config(
                RequestLog(app),
                interface="asgi3",
                http=http,  # type: ignore[arg-type]
                ws=SocketWire,
                ws_max_size=limits.max_frame_bytes,
                backlog=BACKLOG,
                lifespan="off",
                workers=1,
                root_path=settings.root_path,
                forwarded_allow_ips=settings.trusted_proxies,
                timeout_keep_alive=KEEP_ALIVE_S,
                timeout_graceful_shutdown=GRACEFUL_SHUTDOWN_S,
                log_config=None,
                access_log=False,
                server_header=False,
            )
        )

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The caller handles signals. uvicorn would raise them again, and cut our drain short."""
        yield

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await run_in_threadpool(int)  # Or Starlette imports its backend while games are running.
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for server in self.servers:
            server.close()
        await self._drain()  # uvicorn would close the sockets before their last acks.
        await super().shutdown(sockets)
