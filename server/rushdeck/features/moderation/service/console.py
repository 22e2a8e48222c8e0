"""What a moderator does from the console. The route has checked that they are one."""

import asyncio
import contextlib

from rushdeck import protocol
from rushdeck.features.audit.model import Act, Actor, FollowUp
from rushdeck.features.moderation.service.follow_ups import FollowUps
from rushdeck.features.moderation.store import actions, review
from rushdeck.features.moderation.store.records import read_record
from rushdeck.features.players.model.names import clean_name
from rushdeck.features.races.model import views
from rushdeck.features.races.store.read import load_race
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.replays.service.replays import Replays
from rushdeck.features.reports.model import clean_reason
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.json_stream import JsonStream
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import NewBan, NewName, NewStrike, PlayerRecord, Replay

FOLLOW_UP_WAIT_S = 10
"""Striking an old rated race can take minutes. The answer does not wait that long."""


class Console:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        scheduler: Scheduler,
        editor: RaceEditor,
        replays: Replays,
        follow_ups: FollowUps,
    ) -> None:
        self._db, self._clock, self._scheduler, self._editor = db, clock, scheduler, editor
        self._replays, self._follow_ups = replays, follow_ups

    async def strike(self, moderator_id: str, new: NewStrike) -> protocol.Race:
        act = self._act(moderator_id, new.reason)
        return await self._set_struck(act, new.race_id, new.seat, struck=True)

    async def unstrike(self, moderator_id: str, race_id: str, seat: int) -> protocol.Race:
        return await self._set_struck(self._act(moderator_id), race_id, seat, struck=False)

    async def ban(self, moderator_id: str, new: NewBan) -> PlayerRecord:
        act = self._act(moderator_id, new.reason)
        ends_at = act.at + new.duration_s * 1000 if new.duration_s else None
        await self._follow(await self._db.write(actions.ban, act, new.player, ends_at))
        return await self._db.read(read_record, new.player)

    async def unban(self, moderator_id: str, player_id: str) -> PlayerRecord:
        await self._follow(await self._db.write(actions.unban, self._act(moderator_id), player_id))
        return await self._db.read(read_record, player_id)

    async def rename(self, moderator_id: str, new: NewName) -> PlayerRecord:
        act, name = self._act(moderator_id, new.reason), clean_name(new.name)
        await self._follow(await self._db.write(actions.rename, act, new.player, name))
        return await self._db.read(read_record, new.player)

    async def dismiss_report(self, moderator_id: str, report_id: int) -> None:
        await self._db.write(review.dismiss_report, self._act(moderator_id), report_id)

    async def dismiss_evidence(self, moderator_id: str, race_id: str, seat: int) -> None:
        await self._db.write(review.dismiss_evidence, self._act(moderator_id), race_id, seat)

    async def open_replay(
        self, budget: Budget, moderator_id: str, race_id: str
    ) -> JsonStream[Replay]:
        race = await self._db.write(review.open_replay, self._act(moderator_id), race_id)
        return self._replays.for_review(budget, race)

    def _act(self, moderator_id: str, reason: str | None = None) -> Act:
        cleaned = None if reason is None else clean_reason(reason)
        return Act(Actor("console", moderator_id), self._clock.now(), cleaned)

    async def _set_struck(self, act: Act, race_id: str, seat: int, struck: bool) -> protocol.Race:
        _, follow_up = await self._db.write(
            actions.set_struck, self._editor, act, race_id, seat, struck
        )
        await self._follow(follow_up)
        return views.summary(await self._db.read_quick(load_race, race_id), None)

    async def _follow(self, follow_up: FollowUp | None) -> None:
        async def run() -> None:
            with contextlib.suppress(Unavailable):  # A sweep will take it over.
                await self._follow_ups.run(follow_up)

        await asyncio.wait([self._scheduler.spawn(run())], timeout=FOLLOW_UP_WAIT_S)
