"""uvicorn, set up to serve one service."""

import socket
from dataclasses import dataclass, field

import uvicorn

from rushdeck.api.app import create_app
from rushdeck.api.origins import Origins
from rushdeck.api.wire import SocketWire
from rushdeck.service.service import Service

GRACEFUL_SHUTDOWN_S = 3
# Longer than clients and proxies keep an idle connection, so that it is never we who close first.
KEEP_ALIVE_S = 75


@dataclass(frozen=True)
class HttpSettings:
    origins: Origins = field(default_factory=Origins)
    root_path: str = ""
    """The prefix that a proxy serves us under, and strips."""
    trusted_proxies: str = "127.0.0.1,::1"


class Server(uvicorn.Server):
    def __init__(self, service: Service, settings: HttpSettings) -> None:
        self._service = service
        super().__init__(
            uvicorn.Config(
                create_app(service, settings.origins),
                ws=SocketWire,
                ws_max_size=service.core.limits.max_frame_bytes,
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

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for server in self.servers:
            server.close()
        await self._service.drain()  # uvicorn would close the sockets before their last acks.
        await super().shutdown(sockets)
