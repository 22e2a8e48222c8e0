"""One serving process, from locking the database to its last ack."""

import signal
import socket
import sys
from collections.abc import Callable
from dataclasses import dataclass

from rushdeck.app.asgi import create_server
from rushdeck.app.settings import Settings
from rushdeck.app.startup import open_services
from rushdeck.cli.serve.full_collections import tune_garbage_collector
from rushdeck.infra.transport.uvicorn.server import HttpSettings, raise_open_file_limit

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@dataclass(frozen=True)
class ProcessSettings:
    app: Settings
    http: HttpSettings
    log_format: str
    log_level: str


async def serve_until_stopped(
    listener: socket.socket, settings: ProcessSettings, on_ready: Callable[[], None]
) -> None:
    raise_open_file_limit()
    async with open_services(settings.app, on_lock_lost=stop) as services:
        server = create_server(services, settings.http)
        for number in STOP_SIGNALS:
            signal.signal(number, server.handle_exit)
        async with services.running():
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
