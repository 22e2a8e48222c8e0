"""Changing races. Whatever can end a game goes through `RaceEditor`, under the race's lock.

Without that lock, two seats that end together would each see the other still playing.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs
from sqlalchemy import Connection, bindparam, delete, insert, update

from rushdeck.features.races.model import lifecycle
from rushdeck.features.races.model.game import ENDINGS
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.features.races.store import heartbeat
from rushdeck.features.races.store.changes import log_change
from rushdeck.features.races.store.departures import save_departures
from rushdeck.features.races.store.read import RACE_COLUMNS, SEAT_COLUMNS, RaceEdited, load_race
from rushdeck.features.races.tables import events, races, seats
from rushdeck.infra.common.times import ClockReading
from rushdeck.infra.db.database import notify

_ENDING_OF = {status: ending for ending, status in ENDINGS.items()}
_UPDATE_RACE = update(races).where(races.c.id == bindparam("row_id"))
_UPDATE_SEAT = update(seats).where(seats.c.id == bindparam("row_id"))
_INSERT_RACE = insert(races)
_INSERT_SEAT = insert(seats).returning(seats.c.number, seats.c.id)
_INSERT_EVENT = insert(events)
_NEW_SEAT_COLUMNS = [name for name in SEAT_COLUMNS if name != "id"]
_PROGRESS = ["n", "at_ms", "foundation"]


@dataclass(frozen=True, kw_only=True)
class EndSteps:
    """What other features do when play ends, in order, inside the transaction that ends it.

    Each step runs once, with the whole log stored. It may change the race and its seats, whose
    rows are saved afterwards.
    """

    after_game: Sequence[Callable[[Connection, Race, Seat], None]]
    """For each seat whose game has ended."""
    after_race: Sequence[Callable[[Connection, Race], None]]
    """Once the last game has ended, and the seats are ranked."""

    def run(self, conn: Connection, race: Race, ended: Sequence[Seat]) -> None:
        for seat in ended:
            for game_step in self.after_game:
                game_step(conn, race, seat)
        if race.status == "finished":
            for race_step in self.after_race:
                race_step(conn, race)


class RaceEditor:
    """Any edit may find that time has run out, so none can be made without the end steps."""

    def __init__(self, end_steps: EndSteps, read_clock: Callable[[], ClockReading]) -> None:
        self._end_steps, self._read_clock = end_steps, read_clock

    def add(self, conn: Connection, race: Race, now: int) -> None:
        """Store a new race."""
        reading = self._read_clock()
        race.clock_shift_ms = reading.shift_ms
        lifecycle.catch_up(race, min(now, reading.now))  # The clock may have just stepped back.
        row = {**_values(race, RACE_COLUMNS), "due_at": lifecycle.due_at(race)}
        conn.execute(_INSERT_RACE, row)
        _add_seats(conn, race, race.seats)
        _notify(conn, race, now)

    @contextmanager
    def editing(
        self,
        conn: Connection,
        race_id: str,
        now: int,
        *,
        ended_by_moves: frozenset[int] = frozenset(),
    ) -> Iterator[Race]:
        """Yield the race, locked and up to date with the clock, then store what became of it.

        `ended_by_moves` has the ids of seats whose last move this transaction has just appended.
        """
        reading = self._read_clock()
        race = load_race(conn, race_id, lock=True)
        before = replace(race, seats=[copy(seat) for seat in race.seats])
        lifecycle.follow_clock(race, reading.shift_ms, now)
        if race.is_counting_down and now >= (race.starts_at or 0):
            now = max(now, reading.now)  # An edit as of the past must not backdate the start.
        lifecycle.catch_up(race, now)
        yield race
        lifecycle.catch_up(race, now)

        old_seats = {seat.id: seat for seat in before.seats}
        ended_here = [s for s in race.seats if s.id in old_seats and s.n > old_seats[s.id].n]
        _log_endings(conn, ended_here)
        ended_ids = ended_by_moves.union(seat.id for seat in ended_here)
        ended = [seat for seat in race.seats if seat.id in ended_ids]
        if ended:
            # The race must not finish rated before a sweep notices the outage.
            if heartbeat.is_overdue(conn, reading._replace(now=now)):
                lifecycle.note_outage(race)
            self._end_steps.run(conn, race, ended)
        changed = bool(ended) or _without_presence(race) != _without_presence(before)
        race.version += changed
        _save(conn, before, race)
        if changed:
            _notify(conn, race, now)

    def edit(
        self,
        conn: Connection,
        race_id: str,
        clock: Callable[[], int],
        change: Callable[[Race, int], object],
    ) -> Race:
        """`change` also gets the time. It is read here, since the transaction may have waited."""
        now = clock()
        with self.editing(conn, race_id, now) as race:
            change(race, now)
        return race


def _without_presence(race: Race) -> Race:
    return replace(race, seats=[structs.replace(seat, present_at=None) for seat in race.seats])


def _notify(conn: Connection, race: Race, now: int) -> None:
    log_change(conn, race.id, now)
    notify(conn, RaceEdited(race.id, lifecycle.due_at(race), race.is_counting_down))


def _save(conn: Connection, before: Race, race: Race) -> None:
    due_at = lifecycle.due_at(race)
    changes = _changes(before, race, RACE_COLUMNS)
    # Presence and first moves postpone deadlines, and change nothing here.
    if changes or race.is_lobby or race.policy.needs_presence or race.policy.forfeits_no_shows:
        conn.execute(_UPDATE_RACE, {**changes, "due_at": due_at, "row_id": race.id})
    if race.departures != before.departures:
        save_departures(conn, race)
    old_seats = {seat.id: seat for seat in before.seats}
    if left := old_seats.keys() - {seat.id for seat in race.seats}:
        conn.execute(delete(seats).where(seats.c.id.in_(left)))
    _update_seats(conn, [(old_seats[s.id], s) for s in race.seats if s.id in old_seats])
    _add_seats(conn, race, [seat for seat in race.seats if seat.id not in old_seats])


def _update_seats(conn: Connection, old_and_new: list[tuple[Seat, Seat]]) -> None:
    """A start or an end changes the same columns of every seat, so they share a statement."""
    by_columns = defaultdict(list)
    for old, seat in old_and_new:
        if seat != old and (changes := _changes(old, seat, SEAT_COLUMNS)):
            by_columns[tuple(changes)].append({**changes, "row_id": seat.id})
    for rows in by_columns.values():
        conn.execute(_UPDATE_SEAT, rows)


def _add_seats(conn: Connection, race: Race, added: list[Seat]) -> None:
    rows = [
        {
            **_values(seat, _NEW_SEAT_COLUMNS),
            "race_id": race.id,
            "player_id": seat.player.id if seat.player else None,
        }
        for seat in added
    ]
    ids: dict[int, int] = dict(conn.execute(_INSERT_SEAT, rows).all()) if rows else {}
    for seat in added:
        seat.id = ids[seat.number]


def _log_endings(conn: Connection, ended: list[Seat]) -> None:
    rows = [
        {"seat_id": seat.id, "move": _ENDING_OF[seat.status], **_values(seat, _PROGRESS)}
        for seat in ended
    ]
    if rows:
        conn.execute(_INSERT_EVENT, rows)


def _values(record: Race | Seat, columns: list[str]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in columns}


def _changes(old: Race | Seat, new: Race | Seat, columns: list[str]) -> dict[str, Any]:
    return {k: v for k, v in _values(new, columns).items() if v != getattr(old, k)}
