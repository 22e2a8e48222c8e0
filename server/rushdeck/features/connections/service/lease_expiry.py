"""Disconnecting the players of a process that has stopped."""

import logging
from collections import defaultdict

from rushdeck.features.connections import store
from rushdeck.features.connections.model import Sighting
from rushdeck.features.connections.service.connections import PLAYERS_PER_WRITE, RENEW_EVERY_S
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.db.database import Database, Locked, Unavailable
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler

log = logging.getLogger(__name__)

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
        """A race that is locked or broken keeps its rows, and so the lease, until the next run."""
        db, failed = self._db, set[str]()
        while places := await db.read_quick(store.places_of, lease_id, PLAYERS_PER_WRITE, failed):
            by_race = defaultdict(list)
            for player_id, race_id in places:
                by_race[race_id].append(player_id)
            for race_id, player_ids in by_race.items():
                if self._scheduler.is_draining:
                    return
                if not await self._disconnect_from(lease_id, race_id, player_ids):
                    failed.add(race_id)
        await db.write(store.delete_lease, lease_id)

    async def _disconnect_from(self, lease_id: int, race_id: str, player_ids: list[str]) -> bool:
        gone = [Sighting(id_, self._clock.now(), has_socket=False) for id_ in player_ids]
        try:
            await self._db.try_write(
                store.store_sightings, self._editor, lease_id, race_id, gone, wait=True
            )
        except Locked:
            return False
        except Unavailable:
            raise
        except Exception:
            log.exception("A race's players could not be disconnected.", extra={"race": race_id})
            return False
        return True
