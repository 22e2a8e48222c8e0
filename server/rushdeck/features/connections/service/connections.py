"""This process's sockets and requests, stored a moment later so that every process knows."""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass

from rushdeck.features.connections import store
from rushdeck.features.connections.model import INBOX, Place, Sighting
from rushdeck.features.races.service.races import Races
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler

DELAY_MS = 250
"""Players who arrive together share a write, and a quick reconnect needs no message."""
RENEW_EVERY_S = 5
REQUEST_STORED_EVERY_MS = 10_000
PLAYERS_PER_WRITE = 200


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
        self._one_write = asyncio.Lock()
        scheduler.every(RENEW_EVERY_S, self._renew_lease)
        self._storing = scheduler.every(1, self._store_due)
        races.requested.subscribe(self._note_request)

    def opened(self, place: Place) -> None:
        self._sockets[place] += 1
        self._note_socket(place)

    def closed(self, place: Place, *, was_searching: bool = False) -> None:
        self._sockets[place] -= 1
        if not self._sockets[place]:
            del self._sockets[place]
            self._note_socket(place)
            if was_searching:
                self._hung_up[place] = None
                self._storing.run_by(self._clock.now())

    async def store_hang_ups(self) -> None:
        """Return once the queue knows of every search whose socket this process has seen close."""
        while self._hung_up:
            place = next(iter(self._hung_up))
            await self._store([place])
            if place not in self._unstored or place in self._sockets:
                self._hung_up.pop(place, None)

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
        by_race, now = defaultdict[str, list[Place]](list), self._clock.steady()
        for place, unstored in self._unstored.items():
            if unstored.due_at <= now:
                by_race[place.race_id].append(place)
        inboxes = by_race.pop(INBOX, [])
        starts = range(0, len(inboxes), PLAYERS_PER_WRITE)
        batches = [*(inboxes[i : i + PLAYERS_PER_WRITE] for i in starts), *by_race.values()]
        # A stopping process leaves its rows to expire, by when its players are back elsewhere.
        while (self._hung_up or batches) and not self._scheduler.is_draining:
            await self.store_hang_ups()
            if batches:
                await self._store(batches.pop())
        if self._unstored:
            self._storing.run_by(self._clock.now() + DELAY_MS)

    async def _store(self, places: list[Place]) -> None:
        """All are of one race, or all are inboxes."""
        async with self._one_write:
            await self._write(places)

    async def _write(self, places: list[Place]) -> None:
        if self.lease_id is None:
            self.lease_id = await self._db.write(store.take_lease, self._clock.now())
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
            await self._db.write(
                store.store_sightings, self._editor, self.lease_id, places[0].race_id, sightings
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
