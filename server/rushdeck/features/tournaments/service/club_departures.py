"""Withdrawing a player from a club's tournaments once they are out of the club.

It follows the club's own transaction, since tournaments are locked before players and clubs. If it
is lost in a crash, the player is still neither seated nor let in to a round.
"""

import contextlib

from rushdeck.features.clubs.store.membership import MemberLeft
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.tournaments.store.club_departures import (
    affected_tournaments,
    remove_former_member,
)
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler


class ClubDepartures:
    def __init__(
        self, db: Database, clock: Clock, scheduler: Scheduler, editor: RaceEditor
    ) -> None:
        self._db, self._clock, self._scheduler, self._editor = db, clock, scheduler, editor
        db.notices(MemberLeft).subscribe(self._withdraw_soon)

    def _withdraw_soon(self, left: MemberLeft) -> None:
        self._scheduler.spawn(self._withdraw(left.club_id, left.player_id))

    async def _withdraw(self, club_id: str, player_id: str) -> None:
        with contextlib.suppress(Unavailable):
            for id in await self._db.read_quick(affected_tournaments, club_id, player_id):
                now = self._clock.now()
                await self._db.write(
                    remove_former_member, self._editor, id, club_id, player_id, now
                )
