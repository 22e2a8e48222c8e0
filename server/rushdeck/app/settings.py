"""The application's settings: options of `rushdeck serve`, and arguments of `create_app`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from typing import Any, Self

import click

from rushdeck.features.deals.service.pool_filler import DEFAULT_POOL_SIZE
from rushdeck.features.players.model.site import parse_contact, parse_site_name
from rushdeck.infra.db.url import DEFAULT_URL, DatabaseError, parse_url
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.pubsub.url import BrokerError, BrokerUrl, parse_broker_url
from rushdeck.infra.transport.origins import ANY, Origins, parse_origins
from rushdeck.protocol import Site


def options() -> list[click.Option]:
    """Made anew for each caller, since a command changes its own."""
    return [
        click.Option(
            ["--database-url"],
            default=DEFAULT_URL,
            metavar="URL",
            help="An SQLite or PostgreSQL database.",
        ),
        click.Option(
            ["--broker-url"], metavar="URL", help="Valkey or Redis, for more than one process."
        ),
        click.Option(
            ["--pool-size"],
            default=DEFAULT_POOL_SIZE,
            type=click.IntRange(min=0),
            metavar="N",
            help="Proven deals to keep in stock for each game. 0 solves none ahead.",
        ),
        click.Option(
            ["--cors-origins"],
            default=ANY,
            type=parse_origins,
            metavar="LIST",
            help="Origins whose pages may use the REST API.",
        ),
        click.Option(
            ["--socket-origins"],
            default=ANY,
            type=parse_origins,
            metavar="LIST",
            help="Origins whose pages may open a WebSocket.",
        ),
        click.Option(
            ["--site-name"],
            default=Site().name,
            type=parse_site_name,
            metavar="TEXT",
            help="What the browser game calls this site.",
        ),
        click.Option(
            ["--contact"],
            type=parse_contact,
            metavar="ADDRESS",
            help="An e-mail address or a URL at which players reach the operator.",
        ),
        click.Option(
            ["--no-sign-up"], is_flag=True, help="Let only service keys make new players."
        ),
        click.Option(
            ["--no-rate-limits"], is_flag=True, help="Lift every rate and per-address limit."
        ),
        *(
            click.Option(
                ["--" + limit.name.replace("_", "-")],
                type=click.IntRange(min=1),
                metavar="N",
                default=limit.default,
                help=limit.metadata["help"],
            )
            for limit in fields(Limits)
        ),
    ]


@dataclass(frozen=True, kw_only=True)
class Settings:
    database_url: str = field(repr=False)
    broker_url: BrokerUrl | None
    pool_size: int
    origins: Origins
    site: Site
    limits: Limits

    @classmethod
    def from_options(cls, values: Mapping[str, Any]) -> Self:
        """Raises DatabaseError or BrokerError for a URL that cannot be read."""
        parse_url(values["database_url"])
        limits = Limits(**{limit.name: values[limit.name] for limit in fields(Limits)})
        return cls(
            database_url=values["database_url"],
            broker_url=parse_broker_url(values["broker_url"]) if values["broker_url"] else None,
            pool_size=values["pool_size"],
            origins=Origins(values["cors_origins"], values["socket_origins"]),
            site=Site(
                values["site_name"], values["contact"], sign_up_open=not values["no_sign_up"]
            ),
            limits=limits.without_rates() if values["no_rate_limits"] else limits,
        )


def read_settings(given: Mapping[str, object], environment: Mapping[str, str]) -> Settings:
    """Each setting comes from `given`, or else from `environment`, or else is the default."""
    command = click.Command(None, params=[*options()])
    names = [str(option.name) for option in command.params]
    if unknown := sorted(given.keys() - names):
        similar = get_close_matches(unknown[0], names, n=1)
        hint = f" Did you mean {similar[0]!r}?" if similar else ""
        raise TypeError(f"The application has no setting {unknown[0]!r}.{hint}")
    texts = {name: text for name in names if (text := environment.get(_variable(name)))}
    texts |= {name: _as_text(value) for name, value in given.items() if value is not None}
    try:
        return Settings.from_options(command.make_context(None, [], default_map=texts).params)
    except click.BadParameter as error:
        name = str(error.param and error.param.name)
        source = name if given.get(name) is not None else _variable(name)
        raise ValueError(f"{source}: {error.message}") from None
    except (DatabaseError, BrokerError) as error:
        raise ValueError(str(error)) from None


def _variable(name: str) -> str:
    return f"RUSHDECK_{name.upper()}"


def _as_text(value: object) -> str:
    """As it would be typed, so that one parser checks both."""
    return ",".join(map(str, value)) if isinstance(value, list | tuple | set) else str(value)
