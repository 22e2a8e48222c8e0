"""Opening a connection to the first of a URL's hosts that will do."""

import os
import ssl
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import asyncpg
import certifi
from sqlalchemy import URL

from rushdeck.infra.db.postgresql_url import DRIVER_OPTIONS, Host, connect_timeout_s, hosts_of

_TRY_NEXT_HOST = (OSError, asyncpg.CannotConnectNowError, asyncpg.PostgresConnectionError)


class Connector:
    """asyncpg takes several hosts too, but a silent one uses up its timeout for them all."""

    def __init__(
        self, url: URL, settings: Mapping[str, str] | None = None, **driver_options: Any
    ) -> None:
        options = {name: str(value) for name, value in url.query.items()}
        self._hosts = hosts_of(url)
        if len(self._hosts) > 1:  # libpq would settle for a standby, where no move can be stored.
            options.setdefault("target_session_attrs", "read-write")
        self._options, self._settings = options, settings
        self._arguments = {
            "dsn": "postgresql://?" + urlencode(_dsn_options(options)),
            "user": url.username,
            "password": url.password,
            "database": url.database,
            "servicefile": options.get("servicefile"),
            "timeout": connect_timeout_s(url),
            "server_settings": _startup_parameters(options),
            **driver_options,
        }

    async def connect(self) -> asyncpg.Connection:
        *others, last = self._hosts
        for host in others:
            try:
                return await self._connect_to(host)
            except _TRY_NEXT_HOST:
                continue
        return await self._connect_to(last)

    async def _connect_to(self, host: Host) -> asyncpg.Connection:
        try:
            return await self._open_session(host)
        except BaseException:
            # Also when cancelled, or a silent first host would use up every caller's deadline.
            self._hosts.sort(key=lambda each: each == host)
            raise

    async def _open_session(self, host: Host) -> asyncpg.Connection:
        try:
            conn = await asyncpg.connect(host=host.name, port=host.port, **self._arguments)
        except asyncpg.TargetServerAttributeNotMatched:
            wanted = self._options.get("target_session_attrs", "as PGTARGETSESSIONATTRS asks")
            raise ConnectionError(f"no host is {wanted}") from None
        except ssl.SSLCertVerificationError as error:
            if self._options.get("channel_binding") != "require":
                raise
            raise ConnectionError(
                f"channel_binding=require is met by verifying the server's certificate, which "
                f"failed ({error.verify_message}). Name its authority with sslrootcert"
            ) from None
        except (ValueError, OverflowError) as error:  # A host, or a `PG` variable, is no good.
            raise ConnectionError(str(error)) from None
        try:
            # Not as startup parameters, which PgBouncer refuses.
            if self._settings:
                await conn.execute(";".join(f"SET {n} = '{v}'" for n, v in self._settings.items()))
        except BaseException:
            conn.terminate()
            raise
        return conn


def _dsn_options(options: dict[str, str]) -> dict[str, str]:
    passed = {name: value for name, value in options.items() if name in DRIVER_OPTIONS}
    mode = options.get("ssl")
    authority = options.get("sslrootcert") or os.environ.get("PGSSLROOTCERT")
    # asyncpg has no channel binding. A verified certificate keeps out the same man in the middle.
    if options.get("channel_binding") == "require":
        mode, authority = "verify-full", authority or "system"
    if authority == "system":  # Anybody can get a certificate from those, so the name must match.
        mode, authority = "verify-full", ssl.get_default_verify_paths().cafile or certifi.where()
    given = {"sslmode": mode, "sslrootcert": authority}
    return passed | {name: value for name, value in given.items() if value}


def _startup_parameters(options: dict[str, str]) -> dict[str, str]:
    name = options.get("application_name") or options.get("fallback_application_name")
    parameters = {"application_name": name or "rushdeck"}
    return parameters | ({"options": options["options"]} if "options" in options else {})
