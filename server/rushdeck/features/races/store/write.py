"""Changing races. Whatever can end a game goes through `RaceEditor`, under the race's lock.

Without that lock, two seats that end together would each see the other still playing.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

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
_INSERT_SEAT = insert(seats).returning(seats.c.id)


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
        conn.execute(insert(races), row)
        for seat in race.seats:
            _add_seat(conn, race, seat)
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
        reading = self._read_clock()._replace(now=now)
        race = load_race(conn, race_id, lock=True)
        before = replace(race, seats=[copy(seat) for seat in race.seats])
        lifecycle.follow_clock(race, reading.shift_ms, now)
        lifecycle.catch_up(race, now)
        yield race
        lifecycle.catch_up(race, now)

        old_seats = {seat.id: seat for seat in before.seats}
        ended_here = [s for s in race.seats if s.id in old_seats and s.n > old_seats[s.id].n]
        for seat in ended_here:
            _log_ending(conn, seat)
        ended = [seat for seat in race.seats if seat in ended_here or seat.id in ended_by_moves]
        if ended:
            # The race must not finish rated before a sweep notices the outage.
            if heartbeat.is_overdue(conn, reading):
                lifecycle.note_outage(race)
            self._end_steps.run(conn, race, ended)
        changed = bool(ended) or race != before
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
    for seat in race.seats:
        if (old := old_seats.get(seat.id)) is None:
            _add_seat(conn, race, seat)
            continue
        may_differ = seat != old or seat.present_at != old.present_at  # `==` leaves that out.
        if may_differ and (changes := _changes(old, seat, SEAT_COLUMNS)):
            conn.execute(_UPDATE_SEAT, {**changes, "row_id": seat.id})


def _add_seat(conn: Connection, race: Race, seat: Seat) -> None:
    row = _values(seat, SEAT_COLUMNS)
    del row["id"]
    row.update(race_id=race.id, player_id=seat.player.id if seat.player else None)
    seat.id = conn.execute(_INSERT_SEAT, row).scalar_one()


def _log_ending(conn: Connection, seat: Seat) -> None:
    row = {"seat_id": seat.id, "move": _ENDING_OF[seat.status]}
    conn.execute(insert(events), {**row, **_values(seat, ["n", "at_ms", "foundation"])})


def _values(record: Race | Seat, columns: list[str]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in columns}


def _changes(old: Race | Seat, new: Race | Seat, columns: list[str]) -> dict[str, Any]:
    return {k: v for k, v in _values(new, columns).items() if v != getattr(old, k)}
