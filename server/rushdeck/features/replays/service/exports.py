"""Unsealed games in bulk."""

from collections.abc import AsyncIterator, Awaitable, Callable

from rushdeck.features.replays.store.exports import Batch, player_batch
from rushdeck.infra.db.database import Database
from rushdeck.protocol import Replay


class Exports:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def of_player(self, player_id: str, viewer: str | None) -> AsyncIterator[list[Replay]]:
        return await stream_batches(
            lambda after: self._db.read(player_batch, player_id, viewer, after)
        )


async def stream_batches(
    read_after: Callable[[object], Awaitable[Batch]],
) -> AsyncIterator[list[Replay]]:
    """The first batch is read at once, so that a refusal comes before the download begins."""

    async def starting_with(batch: Batch) -> AsyncIterator[list[Replay]]:
        while batch.last is not None:
            yield batch.replays
            batch = await read_after(batch.last)

    return starting_with(await read_after(None))
