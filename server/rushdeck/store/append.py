"""Appending a batch of moves to the log, in one transaction."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, insert, or_, select, update

from rushdeck.domain.race import SeatEvent
from rushdeck.store.editing import editing
from rushdeck.store.tables.races import events, races, seats


class Run(NamedTuple):
    """One seat's next moves, which are stored whole or not at all."""

    race_id: str
    seat_id: int
    events: list[SeatEvent]
    time_ms: int


_UPDATE_SEAT = update(seats).where(seats.c.id == bindparam("row_id"))


def append_runs(conn: Connection, runs: Sequence[Run], now: int) -> set[int]:
    """Store the runs that still fit their seats, and return those seats' ids.

    A run fits if its seat is playing at the `n` just before it. That one test settles a
    duplicate, a second device, a second process and a move that meets the deadline.
    """
    ending = {run.race_id for run in runs if run.events[-1].status != "playing"}
    if ending:
        theirs = select(races.c.id).where(races.c.id.in_(ending)).order_by(races.c.id)
        conn.execute(theirs.with_for_update(key_share=True))
    locking = (
        select(seats.c.id, seats.c.n, seats.c.status)
        .where(or_(seats.c.id.in_([run.seat_id for run in runs]), seats.c.race_id.in_(ending)))
        .order_by(seats.c.id)
        .with_for_update(key_share=True)
    )
    playing_at = {id_: n for id_, n, status in conn.execute(locking) if status == "playing"}
    fitting = [run for run in runs if playing_at.get(run.seat_id) == run.events[0].n - 1]
    if not fitting:
        return set()
    conn.execute(
        _UPDATE_SEAT,
        [
            {
                "row_id": run.seat_id,
                "n": run.events[-1].n,
                "at_ms": run.events[-1].at_ms,
                "foundation": run.events[-1].foundation,
                "status": run.events[-1].status,
                "time_ms": run.time_ms,
            }
            for run in fitting
        ],
    )
    conn.execute(
        insert(events),
        [
            {
                "seat_id": run.seat_id,
                "n": event.n,
                "at_ms": event.at_ms,
                "foundation": event.foundation,
                "move": event.move,
            }
            for run in fitting
            for event in run.events
        ],
    )
    _settle_ended(conn, fitting, now)
    return {run.seat_id for run in fitting}


def _settle_ended(conn: Connection, runs: Sequence[Run], now: int) -> None:
    ended: dict[str, set[int]] = defaultdict(set)
    for run in runs:
        if run.events[-1].status != "playing":
            ended[run.race_id].add(run.seat_id)
    for race_id, seat_ids in ended.items():
        with editing(conn, race_id, now, ended_by_moves=frozenset(seat_ids)):
            pass
