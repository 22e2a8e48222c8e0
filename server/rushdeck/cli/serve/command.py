"""`rushdeck serve`."""

import re
from typing import Any

import click

from rushdeck.app.settings import Settings, options
from rushdeck.cli.database import run
from rushdeck.cli.serve import logs
from rushdeck.cli.serve.listener import listen, url_of
from rushdeck.cli.serve.process import ProcessSettings, serve_until_stopped
from rushdeck.cli.serve.workers import Supervisor
from rushdeck.infra.db.url import DatabaseError, describe, parse_url
from rushdeck.infra.runtime.pubsub.url import BrokerError, check_broker
from rushdeck.infra.transport.uvicorn.server import LOOPBACK, HttpSettings, parse_proxies


def _parse_root_path(text: str) -> str:
    prefix = text.strip().strip("/")
    if not re.fullmatch(r"[A-Za-z0-9._~/-]*", prefix):
        raise ValueError(f"{text!r} is not a path such as /solitaire")
    return f"/{prefix}" if prefix else ""


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 picks a free one.")
@click.option(
    "--workers",
    default=1,
    type=click.IntRange(1, 256),
    metavar="N",
    help="Serving processes. More than one takes PostgreSQL and a broker.",
)
@click.option(
    "--trusted-proxies",
    default=LOOPBACK,
    type=parse_proxies,
    metavar="LIST",
    help="Addresses and networks whose X-Forwarded-For is believed, or `none`.",
)
@click.option(
    "--root-path",
    default="",
    type=_parse_root_path,
    metavar="PATH",
    help="The path prefix that a proxy serves this under.",
)
@click.option(
    "--log-format",
    default="auto",
    type=click.Choice(logs.FORMATS, case_sensitive=False),
    help="`auto` is text on a terminal and JSON elsewhere.",
)
@click.option(
    "--log-level",
    default="info",
    type=click.Choice(logs.LEVELS, case_sensitive=False),
    help="`info` has a line for each request but moves, files and health checks.",
)
def serve(
    host: str,
    port: int,
    workers: int,
    trusted_proxies: str,
    root_path: str,
    log_format: str,
    log_level: str,
    **app_options: Any,
) -> None:
    """Migrate the database, then serve."""
    try:
        app = Settings.from_options(app_options)
        database, broker = parse_url(app.database_url), app.broker_url
        if workers > 1 and database.get_backend_name() == "sqlite":
            raise DatabaseError("SQLite serves one process. For --workers, use PostgreSQL.")
        if workers > 1 and not broker:
            raise BrokerError("Workers hear of each other's moves through a broker: --broker-url.")
        if broker:
            run(check_broker(broker))
    except (DatabaseError, BrokerError) as error:
        raise click.ClickException(str(error)) from None
    http = HttpSettings(app.origins, root_path, trusted_proxies)
    settings = ProcessSettings(app, http, log_format, log_level)

    def announce() -> None:
        lines = [f"Rushdeck is listening on {url_of(listener)}"]
        lines += [f"Its database is {describe(database)}"]
        lines += [f"Its broker is {broker}"] if broker else []
        lines += [f"It has {workers} workers"] if workers > 1 else []
        click.echo("\n".join(lines))

    with listen(host, port) as listener, logs.logging_to_stderr(log_format, log_level):
        if workers > 1:
            Supervisor(listener, settings).run(workers, announce)
        else:
            run(serve_until_stopped(listener, settings, announce))


serve.params.extend(options())
