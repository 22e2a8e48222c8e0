"""`rushdeck serve`."""

import contextlib
import logging
import signal
import socket

import click

from rushdeck.api.origins import ANY, Origins, parse_origins
from rushdeck.api.server import HttpSettings, Server
from rushdeck.cli.database import database_option, run
from rushdeck.cli.limit_options import limit_options
from rushdeck.cli.listening import listen, url_of
from rushdeck.service.limits import Limits
from rushdeck.service.pool import DEFAULT_POOL_SIZE
from rushdeck.service.service import Service
from rushdeck.store.connect import open_database
from rushdeck.store.url import describe


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 picks a free one.")
@database_option
@click.option("--root-path", default="", help="The path prefix that a proxy serves this under.")
@click.option(
    "--cors-origins",
    default=ANY,
    type=parse_origins,
    metavar="LIST",
    help="Origins whose pages may use the REST API.",
)
@click.option(
    "--socket-origins",
    default=ANY,
    type=parse_origins,
    metavar="LIST",
    help="Origins whose pages may open a WebSocket.",
)
@click.option(
    "--pool-size",
    default=DEFAULT_POOL_SIZE,
    type=click.IntRange(min=0),
    metavar="N",
    help="Proven deals to keep in stock for each game. 0 solves none ahead.",
)
@click.option("--no-rate-limits", is_flag=True, help="Lift every rate and per-address limit.")
@limit_options
def serve(
    host: str,
    port: int,
    database_url: str,
    root_path: str,
    cors_origins: tuple[str, ...],
    socket_origins: tuple[str, ...],
    pool_size: int,
    no_rate_limits: bool,
    **limit_values: int,
) -> None:
    """Migrate the database, then serve."""
    logging.basicConfig(level=logging.WARNING)
    limits = Limits(**limit_values)
    prefix = root_path.strip("/")
    settings = HttpSettings(Origins(cors_origins, socket_origins), f"/{prefix}" if prefix else "")
    with listen(host, port) as listener:
        run(
            _serve(
                listener,
                database_url,
                limits.without_rates() if no_rate_limits else limits,
                settings,
                pool_size,
            )
        )


async def _serve(
    listener: socket.socket,
    database_url: str,
    limits: Limits,
    settings: HttpSettings,
    pool_size: int,
) -> None:
    async with contextlib.aclosing(await open_database(database_url)) as db:
        service = Service(db, limits=limits, pool_size=pool_size)
        server = Server(service, settings)
        # uvicorn raises the signal again once it has stopped, which would cut our own ending short.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        async with service.running():
            click.echo(f"Rushdeck is listening on {url_of(listener)}")
            click.echo(f"Its database is {describe(db.url)}")
            await server.serve([listener])
