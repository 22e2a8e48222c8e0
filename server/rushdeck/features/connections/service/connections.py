"""This process's sockets and requests, stored a moment later so that every process knows.

The main job waits for no race's lock. A race that is locked, or whose write fails, is set aside
for a second job, so that it delays no other.
"""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from rushdeck.features.connections import store
from rushdeck.features.connections.model import INBOX, Place, Sighting
from rushdeck.features.races.service.races import Races
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.db.database import Database, Locked, Unavailable
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler

log = logging.getLogger(__name__)

DELAY_MS = 250
"""Players who arrive together share a write, and a quick reconnect needs no message."""
RENEW_EVERY_S = 5
REQUEST_STORED_EVERY_MS = 10_000
PLAYERS_PER_WRITE = 200
RETRY_AFTER_FAULT_MS = 10_000


@dataclass(slots=True)
class _Unstored:
    """Times are on the steady clock."""

    due_at: int
    seen_at: int
    socket_changed: bool = False
    made_request: bool = False


class Connections:
    def __init__(
        self, db: Database, clock: Clock, scheduler: Scheduler, editor: RaceEditor, races: Races
    ) -> None:
        self._db, self._clock, self._scheduler, self._editor = db, clock, scheduler, editor
        self.lease_id: int | None = None
        self._sockets: Counter[Place] = Counter()
        self._unstored: dict[Place, _Unstored] = {}
        self._hung_up: dict[Place, None] = {}
        """Those of `_unstored` who have closed the socket of a search."""
        self._requested_at: dict[Place, int] = {}
        self._set_aside: dict[str, int] = {}
        """By race id, the steady time from which to try it again."""
        self._one_write, self._one_lease = asyncio.Lock(), asyncio.Lock()
        scheduler.every(RENEW_EVERY_S, self._renew_lease)
        self._storing = scheduler.every(1, self._store_due)
        self._retrying = scheduler.every(1, self._retry_set_aside)
        races.requested.subscribe(self._note_request)

    def opened(self, place: Place) -> None:
        self._sockets[place] += 1
        self._hung_up.pop(place, None)
        self._note_socket(place)

    def closed(self, place: Place, *, was_searching: bool = False) -> None:
        self._sockets[place] -= 1
        if not self._sockets[place]:
            del self._sockets[place]
            self._note_socket(place)
            if was_searching:
                self._hung_up[place] = None
                self._storing.run_by(self._clock.now())

    async def store_hang_ups(self) -> set[str]:
        """Tell the queue of every search whose socket this process has seen close.

        Return the ids of those that are set aside instead, which must not be paired.
        """
        while place := next((p for p in self._hung_up if p.race_id not in self._set_aside), None):
            await self._store([place])
        return {place.race_id for place in self._hung_up}

    def _note_socket(self, place: Place) -> None:
        self._requested_at.pop(place, None)
        unstored = self._note(place)
        unstored.socket_changed, unstored.made_request = True, False

    def _note_request(self, race_id: str, player_id: str) -> None:
        place, now = Place(player_id, race_id), self._clock.steady()
        last = self._requested_at.get(place)
        if place not in self._sockets and (last is None or now - last >= REQUEST_STORED_EVERY_MS):
            self._requested_at[place] = now
            self._note(place).made_request = True

    def _note(self, place: Place) -> _Unstored:
        now = self._clock.steady()
        unstored = self._unstored.setdefault(place, _Unstored(now + DELAY_MS, now))
        unstored.seen_at = now
        self._storing.run_by(self._clock.now() + DELAY_MS)
        return unstored

    async def _store_due(self) -> None:
        now = self._clock.steady()
        batches = self._batches(lambda place: self._unstored[place].due_at <= now)
        # A stopping process leaves its rows to expire, by when its players are back elsewhere.
        while not self._scheduler.is_draining:
            await self.store_hang_ups()
            if not batches:
                break
            await self._store(batches.pop())
        if self._unstored:
            self._storing.run_by(self._clock.now() + DELAY_MS)

    async def _retry_set_aside(self) -> None:
        now = self._clock.steady()
        if not (due := {race_id for race_id, at in self._set_aside.items() if at <= now}):
            return
        for places in self._batches(lambda place: place.race_id in due):
            if self._scheduler.is_draining:
                return
            if not await self._try_write(places, wait=True):
                due.discard(places[0].race_id)
        for race_id in due:
            del self._set_aside[race_id]

    def _batches(self, wanted: Callable[[Place], bool]) -> list[list[Place]]:
        """In each, all are of one race, or all are inboxes."""
        by_race = defaultdict[str, list[Place]](list)
        for place in filter(wanted, self._unstored):
            by_race[place.race_id].append(place)
        inboxes = by_race.pop(INBOX, [])
        starts = range(0, len(inboxes), PLAYERS_PER_WRITE)
        return [*(inboxes[i : i + PLAYERS_PER_WRITE] for i in starts), *by_race.values()]

    async def _store(self, places: list[Place]) -> None:
        async with self._one_write:
            if places[0].race_id not in self._set_aside:
                await self._try_write(places, wait=False)

    async def _try_write(self, places: list[Place], *, wait: bool) -> bool:
        """False if their race has been set aside."""
        race_id = places[0].race_id
        try:
            await self._write(places, wait)
        except Locked:
            self._set_aside[race_id] = self._clock.steady()
            self._retrying.run_by(self._clock.now() + (DELAY_MS if wait else 0))
            return False
        except Unavailable:
            raise
        except Exception:
            log.exception("A race's presence could not be stored.", extra={"race": race_id})
            self._set_aside[race_id] = self._clock.steady() + RETRY_AFTER_FAULT_MS
            return False
        for place in places:
            if place not in self._unstored:
                self._hung_up.pop(place, None)
        return True

    async def _lease(self) -> int:
        async with self._one_lease:
            if self.lease_id is None:
                self.lease_id = await self._db.write(store.take_lease, self._clock.now())
            return self.lease_id

    async def _write(self, places: list[Place], wait: bool) -> None:
        lease_id = await self._lease()
        taken = {place: self._unstored.pop(place) for place in places if place in self._unstored}
        if not taken:
            return
        offset_ms = self._clock.now() - self._clock.steady()
        sightings = [
            Sighting(
                place.player_id,
                unstored.seen_at + offset_ms,
                place in self._sockets if unstored.socket_changed else None,
                unstored.made_request,
            )
            for place, unstored in taken.items()
        ]
        try:
            await self._db.try_write(
                store.store_sightings,
                self._editor,
                lease_id,
                places[0].race_id,
                sightings,
                wait=wait,
            )
        except Exception:
            for place, unstored in taken.items():
                self._unstored.setdefault(place, unstored).socket_changed |= unstored.socket_changed
            raise

    async def _renew_lease(self) -> None:
        before = self._clock.steady() - REQUEST_STORED_EVERY_MS
        self._requested_at = {place: at for place, at in self._requested_at.items() if at > before}
        if self.lease_id is None:
            return
        if not await self._db.write_first(store.renew_lease, self.lease_id, self._clock.now()):
            self.lease_id = None
            for place in self._sockets:
                self._note_socket(place)
