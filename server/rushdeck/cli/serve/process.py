"""One serving process, from locking the database to its last ack."""

import contextlib
import signal
import socket
import sys
from collections.abc import Callable
from dataclasses import dataclass, field

from rushdeck.app.asgi import create_server
from rushdeck.app.wiring import Services
from rushdeck.cli.serve.full_collections import tune_garbage_collector
from rushdeck.infra.db.connect import open_database
from rushdeck.infra.db.server_lock import hold_server_lock
from rushdeck.infra.db.url import parse_url
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.pubsub.url import BrokerUrl
from rushdeck.infra.runtime.pubsub.valkey import ValkeyBroker
from rushdeck.infra.transport.uvicorn.server import HttpSettings, raise_open_file_limit
from rushdeck.protocol import Site

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@dataclass(frozen=True)
class Settings:
    database_url: str = field(repr=False)
    broker_url: BrokerUrl | None
    http: HttpSettings
    limits: Limits
    pool_size: int
    log_format: str
    log_level: str
    site: Site = field(default_factory=Site)


async def serve_until_stopped(
    listener: socket.socket, settings: Settings, on_ready: Callable[[], None]
) -> None:
    raise_open_file_limit()
    broker = ValkeyBroker(settings.broker_url) if settings.broker_url else None
    async with contextlib.AsyncExitStack() as stack:
        # Before migrating, which must not happen under a server that expects to be alone.
        await stack.enter_async_context(
            hold_server_lock(parse_url(settings.database_url), shared=bool(broker), on_loss=stop)
        )
        db = await open_database(settings.database_url)
        stack.push_async_callback(db.aclose)
        services = Services(
            db,
            limits=settings.limits,
            broker=broker,
            pool_size=settings.pool_size,
            site=settings.site,
        )
        server = create_server(services, settings.http)
        for number in STOP_SIGNALS:
            signal.signal(number, server.handle_exit)
        await stack.enter_async_context(services.running())
        _avoid_pauses()
        on_ready()
        await server.serve([listener])


def _avoid_pauses() -> None:
    """Whatever holds up the event loop holds up all play."""
    sys.setswitchinterval(0.001)  # The loop waits this long for a busy thread, at each system call.
    tune_garbage_collector()


def stop() -> None:
    """Drain and end this process, from any of its threads."""
    signal.raise_signal(signal.SIGTERM)
