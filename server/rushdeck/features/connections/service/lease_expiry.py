"""Disconnecting the players of a process that has stopped."""

from collections import defaultdict

from rushdeck.features.connections import store
from rushdeck.features.connections.model import Sighting
from rushdeck.features.connections.service.connections import PLAYERS_PER_WRITE, RENEW_EVERY_S
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler

LEASE_MS = 15_000


class LeaseExpiry:
    """A lease expires once this process has watched it go unrenewed, so no clocks need agree."""

    def __init__(
        self, db: Database, clock: Clock, scheduler: Scheduler, editor: RaceEditor
    ) -> None:
        self._db, self._clock, self._scheduler, self._editor = db, clock, scheduler, editor
        self._first_seen: dict[tuple[int, int | None], int] = {}
        """By a lease's id and its latest renewal."""
        scheduler.every(RENEW_EVERY_S, self._expire)

    async def _expire(self) -> None:
        # Forgotten if the read fails: while the database is unreachable, nobody can renew.
        known, self._first_seen = self._first_seen, {}
        leases = await self._db.read_quick(store.read_leases)
        now = self._clock.steady()
        self._first_seen = {lease: known.get(lease, now) for lease in leases.items()}
        for (lease_id, renewed_at), since in self._first_seen.items():
            if renewed_at is None or (
                now - since >= LEASE_MS
                and await self._db.write(store.expire_lease, lease_id, renewed_at)
            ):
                await self._disconnect(lease_id)

    async def _disconnect(self, lease_id: int) -> None:
        db = self._db
        while places := await db.read_quick(store.places_of, lease_id, PLAYERS_PER_WRITE):
            by_race = defaultdict(list)
            for player_id, race_id in places:
                by_race[race_id].append(player_id)
            for race_id, player_ids in by_race.items():
                if self._scheduler.is_draining:
                    return
                gone = [Sighting(id_, self._clock.now(), has_socket=False) for id_ in player_ids]
                await db.write(store.store_sightings, self._editor, lease_id, race_id, gone)
        await db.write(store.delete_lease, lease_id)
