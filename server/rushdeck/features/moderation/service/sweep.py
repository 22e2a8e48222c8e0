"""Lifting bans that have run out, and finishing follow-ups whose process has died."""

from rushdeck.features.audit.store import has_overdue_follow_up, take_over_follow_up
from rushdeck.features.moderation.service.follow_ups import FollowUps
from rushdeck.features.moderation.store.actions import expired_bans, lift_expired_ban
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler

BANS_EVERY_S = 5
FOLLOW_UPS_EVERY_S = 60


class ModerationSweep:
    def __init__(
        self, db: Database, clock: Clock, scheduler: Scheduler, follow_ups: FollowUps
    ) -> None:
        self._db, self._clock, self._follow_ups = db, clock, follow_ups
        scheduler.every(BANS_EVERY_S, self._lift_bans)
        scheduler.every(FOLLOW_UPS_EVERY_S, self._take_over)

    async def _lift_bans(self) -> None:
        db, now = self._db, self._clock.now
        for player_id in await db.read_quick(expired_bans, now()):
            await self._follow_ups.run(await db.write(lift_expired_ban, player_id, now()))

    async def _take_over(self) -> None:
        db, now = self._db, self._clock.now
        if await db.read_quick(has_overdue_follow_up, now()):
            while follow_up := await db.write(take_over_follow_up, now()):
                await self._follow_ups.run(follow_up)
