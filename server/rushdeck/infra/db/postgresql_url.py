"""PostgreSQL URLs as libpq takes them, which is how managed services hand them out."""

import os
import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from sqlalchemy import URL, make_url

CONNECT_TIMEOUT_S = 5

TLS_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")
DRIVER_OPTIONS = (
    *TLS_FILES,
    *("sslpassword", "sslnegotiation", "ssl_min_protocol_version", "ssl_max_protocol_version"),
    *("passfile", "service", "krbsrvname", "gsslib", "target_session_attrs"),
)
"""Those that asyncpg reads as libpq does."""
_OTHER_OPTIONS = (
    *("ssl", "channel_binding", "connect_timeout", "options", "servicefile"),
    *("application_name", "fallback_application_name"),
)
# Tuning that asyncpg lacks, or that our own timeouts stand in for. None is about security.
_IGNORED_OPTIONS = (
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("tcp_user_timeout", "client_encoding", "sslcompression", "load_balance_hosts"),
    *("timeout", "command_timeout", "prepared_statement_cache_size"),
    *("gssencmode", "sslsni", "sslcertmode"),  # Only with the values in `_CHOICES`.
)
_CHOICES = {
    "sslmode": ("disable", "allow", "prefer", "require", "verify-ca", "verify-full"),
    "channel_binding": ("disable", "prefer", "require"),
    "target_session_attrs": (
        "any",
        "read-write",
        "primary",
        "read-only",
        "standby",
        "prefer-standby",
    ),
    "gssencmode": ("disable", "prefer"),
    "sslsni": ("1",),
    "sslcertmode": ("allow",),
}
_SSL_ALIASES = {"true": "require", "false": "disable", "verify_ca": "verify-ca"}
_SSL_ALIASES |= {"verify_full": "verify-full"}

_HOST = r"(?:\[[^\]/?@]+\]|[^\[\]/?@:,]*)(?::\d*)?"
_PLACE = rf"(?P<hosts>{_HOST}(?:,{_HOST})*)(?P<path>/[^?]*)?(?P<query>\?.*)?"
_AT_IN_OPTION = r"[^@]*[?&](?:user|password|sslpassword|application_name|options)=[^&]*@"
_WITHOUT_LOGIN = re.compile(rf"(?P<login>)(?=[^@]*$|{_AT_IN_OPTION}){_PLACE}")
_WITH_LOGIN = re.compile(rf"(?P<login>[^:/]*(?::[^@]*)?@){_PLACE}")
_SPILLED = "In a database URL, write a password's @ as %40 and its / as %2F."


class BadOption(Exception):
    """The URL can be read, but not used. The message has no password."""


class Host(NamedTuple):
    name: str | None
    """A name, an address or a socket's folder. None leaves it to `PGHOST` and the defaults."""
    port: int | None

    def __str__(self) -> str:
        name = self.name or ""
        name = quote(name, safe="") if "/" in name else name
        return (f"[{name}]" if ":" in name else name) + (f":{self.port}" if self.port else "")


def parse_postgresql_url(text: str) -> URL:
    """`text` follows the `://`. Raises BadOption, or ValueError if it cannot be read at all."""
    parts = _WITHOUT_LOGIN.fullmatch(text) or _WITH_LOGIN.fullmatch(text)
    if not parts and text.count("@") < 2:
        raise ValueError
    if not parts or "@" in (parts["path"] or ""):  # The password's end would be shown as the host.
        raise BadOption(_SPILLED)
    # SQLAlchemy reads neither a list of hosts nor an encoded one.
    url = make_url(f"postgresql://{parts['login']}{parts['path'] or '/'}{parts['query'] or ''}")
    options = {name: values[-1] for name, values in url.normalized_query.items()}
    hosts = _hosts(parts["hosts"], url, options)
    url = URL.create(
        "postgresql+asyncpg",
        options.pop("user", url.username),
        options.pop("password", url.password),
        database=options.pop("dbname", options.pop("database", url.database)) or None,
        query=_checked(options),
    )
    if len(hosts) > 1:
        return url.update_query_dict({"host": ",".join(map(str, hosts))})
    return url.set(host=hosts[0].name, port=hosts[0].port)


def hosts_of(url: URL) -> list[Host]:
    if "host" in url.query:
        return _split_hosts(str(url.query["host"]))
    return [Host(url.host, url.port)]


def connect_timeout_s(url: URL) -> int:
    """For each host. libpq's 0 means for ever, but no wait here is without a deadline."""
    return max(0, int(str(url.query.get("connect_timeout", 0)))) or CONNECT_TIMEOUT_S


def _hosts(before_path: str, url: URL, options: dict[str, str]) -> list[Host]:
    """Takes the options that name hosts and ports out of `options`."""
    hosts = _split_hosts(before_path)
    if options.pop("host", None):
        named = _split_hosts(",".join(url.normalized_query["host"]))
        hosts = [Host(host.name, host.port or hosts[0].port) for host in named]
    if "hostaddr" in options and not any(host.name for host in hosts):
        hosts = [Host(name, hosts[0].port) for name in options.pop("hostaddr").split(",")]
    if options.pop("port", None):
        ports = [_port(port) for port in ",".join(url.normalized_query["port"]).split(",")]
        ports *= len(hosts) if len(ports) == 1 else 1
        if len(ports) != len(hosts):
            raise BadOption("A database URL has one port, or one for each host.")
        hosts = [Host(host.name, port) for host, port in zip(hosts, ports, strict=True)]
    return hosts


def _split_hosts(text: str) -> list[Host]:
    hosts = []
    for entry in text.split(","):
        # A bare IPv6 address or a socket's folder, as `?host=` takes them, has no port after it.
        with_port = re.fullmatch(r"(\[.*\]|[^:/]*):(\d*)", entry)
        name, port = with_port.groups() if with_port else (entry, "")
        hosts.append(Host(unquote(name.strip("[]")) or None, _port(port)))
    return hosts


def _port(text: str) -> int | None:
    if text and not 0 < int(text) < 65536:
        raise ValueError
    return int(text) if text else None


def _checked(options: dict[str, str]) -> dict[str, str]:
    if mode := options.pop("ssl", None):
        options.setdefault("sslmode", mode)
    if mode := options.get("sslmode"):
        options["sslmode"] = _SSL_ALIASES.get(mode, mode)
    if options.pop("direct_tls", None):
        options["sslnegotiation"] = "direct"
    for name, value in options.items():
        _check_option(name, value)
    return {
        "ssl" if name == "sslmode" else name: value
        for name, value in options.items()
        if name not in _IGNORED_OPTIONS
    }


def _check_option(name: str, value: str) -> None:
    if name not in ("sslmode", *DRIVER_OPTIONS, *_OTHER_OPTIONS, *_IGNORED_OPTIONS):
        if "@" in name + value:
            raise BadOption(_SPILLED)
        raise BadOption(f"Rushdeck does not support the database URL's option {name[:40]!r}.")
    if name in _CHOICES and value not in _CHOICES[name]:
        raise BadOption(f"The database URL's {name} is one of: {', '.join(_CHOICES[name])}.")
    if name == "connect_timeout" and not re.fullmatch(r"-?[0-9]{1,9}", value):
        raise BadOption("The database URL's connect_timeout is a whole number of seconds.")
    is_file = name in TLS_FILES and (name, value) != ("sslrootcert", "system")
    if is_file and not os.access(value, os.R_OK):
        raise BadOption(f"The database URL's {name} names a file that cannot be read.")
