"""From settings to services: locking, migrating and opening the database."""

import contextlib
from collections.abc import AsyncIterator, Callable

from rushdeck.app.settings import Settings
from rushdeck.app.wiring import Services
from rushdeck.infra.db.connect import open_database
from rushdeck.infra.db.server_lock import hold_server_lock
from rushdeck.infra.db.url import parse_url
from rushdeck.infra.runtime.pubsub.valkey import ValkeyBroker


@contextlib.asynccontextmanager
async def open_services(
    settings: Settings, on_lock_lost: Callable[[], None], *, chosen_seed: str | None = None
) -> AsyncIterator[Services]:
    """They have yet to start: see `Services.running`."""
    url = settings.database_url
    broker = ValkeyBroker(settings.broker_url) if settings.broker_url else None
    async with (
        # Before migrating, which must not happen under a server that expects to be alone.
        hold_server_lock(parse_url(url), shared=bool(broker), on_loss=on_lock_lost),
        contextlib.aclosing(await open_database(url)) as db,
    ):
        yield Services(
            db,
            limits=settings.limits,
            broker=broker,
            pool_size=settings.pool_size,
            site=settings.site,
            chosen_seed=chosen_seed,
        )
