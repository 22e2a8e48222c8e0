"""Unsealed games in bulk."""

from collections.abc import AsyncIterator, Callable, Hashable
from functools import partial

from rushdeck.features.races.model.race import Race
from rushdeck.features.replays.service.logs import EncodedLogs, replay_template
from rushdeck.features.replays.store.exports import Batch, player_batch
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.json_stream import encode, fill


class Exports:
    def __init__(self, db: Database, logs: EncodedLogs) -> None:
        self._db, self._logs = db, logs

    async def of_player(
        self, budget: Budget, player_id: str, viewer: str | None
    ) -> AsyncIterator[bytes]:
        return await self.replays(budget, player_batch, player_id, viewer)

    async def replays(
        self, budget: Budget, read_batch: Callable[..., Batch], *arguments: Hashable
    ) -> AsyncIterator[bytes]:
        """One replay a line. `read_batch` gets a connection, the arguments and a cursor.

        The first batch is read at once, so that a refusal comes before the download begins.
        """

        async def batch_after(last: object) -> Batch:
            read = partial(self._db.read, read_batch, *arguments, last)
            return await budget.run((read_batch, arguments, last), read)

        async def starting_with(batch: Batch) -> AsyncIterator[bytes]:
            while batch.last is not None:
                for race in batch.races:
                    async for piece in self.line(budget, race, replay_template(race, None)):
                        yield piece
                batch = await batch_after(batch.last)

        return starting_with(await batch_after(None))

    async def line(self, budget: Budget, race: Race, template: object) -> AsyncIterator[bytes]:
        """A line about a race, with its logs in the holes of any `replay_template` inside it."""
        await budget.throttle(1 + prices.describing(seats=len(race.seats)))
        async for piece in fill(encode(template) + b"\n", self._logs.throttled(budget, race)):
            yield piece
