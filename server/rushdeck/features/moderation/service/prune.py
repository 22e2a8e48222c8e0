"""Deleting old cancelled lobbies and guests who never played, while servers go on playing."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from rushdeck.features.moderation.store import prune
from rushdeck.infra.db.database import Database
from rushdeck.infra.db.schema import Schema

PAUSE_S = 0.05
"""Between transactions. SQLite keeps no queue for its lock, so a server needs a gap to get it."""

_Find = Callable[[Any, int, str], list[str]]
_Act = Callable[[Any, list[str], int], int]


class Pruned(NamedTuple):
    lobbies: int
    guests: int


class Pruner:
    def __init__(self, db: Database, schema: Schema) -> None:
        self._db, self._schema = db, schema

    async def prune(self, before: int, dry_run: bool) -> Pruned:
        db, schema = self._db, self._schema

        async def in_steps(find: _Find, act: _Act) -> int:
            """Rows are found while reading, so that each write is short."""
            count, last_id = 0, ""
            while ids := await db.read(find, before, last_id):
                last_id = ids[-1]
                count += len(ids) if dry_run else await db.write(act, ids, before)
                await asyncio.sleep(0 if dry_run else PAUSE_S)
            return count

        await in_steps(prune.stale_rematches, prune.forget_rematches)
        lobbies = await in_steps(
            partial(prune.old_lobbies, schema=schema), partial(prune.delete_lobbies, schema=schema)
        )
        guests = await in_steps(
            partial(prune.idle_guests, schema=schema), partial(prune.delete_guests, schema=schema)
        )
        return Pruned(lobbies, guests)
