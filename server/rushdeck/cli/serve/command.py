"""`rushdeck serve`."""

import re

import click

from rushdeck.cli.database import database_option, run
from rushdeck.cli.serve import logs
from rushdeck.cli.serve.limit_options import limit_options
from rushdeck.cli.serve.listener import listen, url_of
from rushdeck.cli.serve.process import Settings, serve_until_stopped
from rushdeck.cli.serve.workers import Supervisor
from rushdeck.features.deals.service.pool_filler import DEFAULT_POOL_SIZE
from rushdeck.features.players.model.site import parse_contact, parse_site_name
from rushdeck.infra.db.url import DatabaseError, describe, parse_url
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.pubsub.url import BrokerError, check_broker, parse_broker_url
from rushdeck.infra.transport.origins import ANY, Origins, parse_origins
from rushdeck.infra.transport.uvicorn.server import LOOPBACK, HttpSettings, parse_proxies
from rushdeck.protocol import Site


def _parse_root_path(text: str) -> str:
    prefix = text.strip().strip("/")
    if not re.fullmatch(r"[A-Za-z0-9._~/-]*", prefix):
        raise ValueError(f"{text!r} is not a path such as /solitaire")
    return f"/{prefix}" if prefix else ""


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 picks a free one.")
@database_option
@click.option("--broker-url", metavar="URL", help="Valkey or Redis, for more than one process.")
@click.option(
    "--workers",
    default=1,
    type=click.IntRange(1, 256),
    metavar="N",
    help="Serving processes. More than one takes PostgreSQL and a broker.",
)
@click.option(
    "--pool-size",
    default=DEFAULT_POOL_SIZE,
    type=click.IntRange(min=0),
    metavar="N",
    help="Proven deals to keep in stock for each game. 0 solves none ahead.",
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
    "--site-name",
    default=Site().name,
    type=parse_site_name,
    metavar="TEXT",
    help="What the browser game calls this site.",
)
@click.option(
    "--contact",
    type=parse_contact,
    metavar="ADDRESS",
    help="An e-mail address or a URL at which players reach the operator.",
)
@click.option("--no-sign-up", is_flag=True, help="Let only service keys make new players.")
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
@click.option("--no-rate-limits", is_flag=True, help="Lift every rate and per-address limit.")
@limit_options
def serve(
    host: str,
    port: int,
    database_url: str,
    broker_url: str | None,
    workers: int,
    pool_size: int,
    trusted_proxies: str,
    root_path: str,
    cors_origins: tuple[str, ...],
    socket_origins: tuple[str, ...],
    site_name: str,
    contact: str | None,
    no_sign_up: bool,
    log_format: str,
    log_level: str,
    no_rate_limits: bool,
    **limit_values: int,
) -> None:
    """Migrate the database, then serve."""
    limits = Limits(**limit_values)
    try:
        database = parse_url(database_url)
        broker = parse_broker_url(broker_url) if broker_url else None
        if workers > 1 and database.get_backend_name() == "sqlite":
            raise DatabaseError("SQLite serves one process. For --workers, use PostgreSQL.")
        if workers > 1 and not broker:
            raise BrokerError("Workers hear of each other's moves through a broker: --broker-url.")
        if broker:
            run(check_broker(broker))
    except (DatabaseError, BrokerError) as error:
        raise click.ClickException(str(error)) from None
    settings = Settings(
        database_url=database_url,
        broker_url=broker,
        http=HttpSettings(Origins(cors_origins, socket_origins), root_path, trusted_proxies),
        limits=limits.without_rates() if no_rate_limits else limits,
        pool_size=pool_size,
        log_format=log_format,
        log_level=log_level,
        site=Site(site_name, contact, sign_up_open=not no_sign_up),
    )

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
