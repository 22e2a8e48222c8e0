"""Running a command's work on the database."""

from collections.abc import Awaitable, Callable

from rushdeck.app.wiring import create_admin
from rushdeck.cli.database import existing_database, run
from rushdeck.features.moderation.service.admin import Admin


def perform(database_url: str, work: Callable[[Admin], Awaitable[None]]) -> None:
    async def connected() -> None:
        async with existing_database(database_url) as (db, clock):
            await work(create_admin(db, clock))

    run(connected())
