"""Inviting, accepting, declining and blocking."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from rushdeck import protocol
from rushdeck.features.invitations.store import blocks, seating
from rushdeck.features.invitations.store.rivals import RACES_REMEMBERED, recent_rivals
from rushdeck.features.races.model import unseating, views
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.service.races import Races
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.rate_limits import RateLimiter
from rushdeck.protocol import BlockList, Player, Refusal, RivalList


class Invitations:
    def __init__(
        self, db: Database, clock: Clock, limits: Limits, editor: RaceEditor, races: Races
    ) -> None:
        self._db, self._clock, self._limits = db, clock, limits
        self._editor, self._races = editor, races
        self._sent = RateLimiter.hourly(clock, "invitations", limits.invitations_per_hour)

    @contextmanager
    def sending(self, budget: Budget, player_id: str, count: int) -> Iterator[None]:
        """Count invitations against the player's rate, unless they are refused."""
        if count:
            budget.charge(prices.inviting(count))
            self._sent.require(player_id, count)
        self._sent.charge(player_id, count)
        try:
            yield
        except Refusal:
            self._sent.charge(player_id, -count)
            raise

    async def invite(
        self, budget: Budget, race_id: str, host_id: str, ids: Sequence[str]
    ) -> protocol.Race:
        most = self._limits.max_invitations_per_player
        with self.sending(budget, host_id, len(set(ids))):
            return await self._act(
                race_id,
                host_id,
                lambda conn, race, now: seating.invite(conn, race, host_id, ids, most, now),
            )

    async def join(self, race_id: str, player: Player) -> protocol.Race:
        most = self._limits.max_seats_per_player
        return await self._act(
            race_id, player.id, lambda conn, race, now: seating.join(conn, race, player, most, now)
        )

    async def decline(self, race_id: str, player_id: str) -> protocol.Race:
        return await self._races.act(race_id, player_id, unseating.decline)

    async def block(self, player_id: str, blocked_id: str) -> None:
        def end_invitations(race: Race, now: int) -> None:
            unseating.block(race, player_id, blocked_id, now)

        most, now = self._limits.max_blocks_per_player, self._clock.now()
        for race_id in await self._db.write(blocks.add_block, player_id, blocked_id, most, now):
            await self._races.edit(race_id, end_invitations)

    async def unblock(self, player_id: str, blocked_id: str) -> None:
        await self._db.write(blocks.remove_block, player_id, blocked_id)

    async def blocks(self, budget: Budget, player_id: str) -> BlockList:
        blocked = await self._db.read(blocks.blocked_players, player_id)
        budget.charge(prices.describing(rows=len(blocked)))
        return BlockList(blocked)

    async def rivals(self, budget: Budget, player_id: str) -> RivalList:
        budget.charge(prices.describing(rows=RACES_REMEMBERED))
        read = partial(self._db.read, recent_rivals, player_id)
        return RivalList(await budget.run((recent_rivals, player_id), read))

    async def _act(self, race_id: str, player_id: str, action: seating.Action) -> protocol.Race:
        edit = self._editor, race_id, player_id, self._clock.now, action
        return views.summary(await self._db.write(seating.act, *edit), player_id)
