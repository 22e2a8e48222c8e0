"""The server's heartbeat, whose gaps are outages, and the presence that it stores.

Nothing here waits for a race's lock: a race that is skipped is one that somebody is editing.
"""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, Select, case, select, text, update

from rushdeck.features.races.model.clock_steps import is_outage
from rushdeck.features.races.store.read import RaceEdited
from rushdeck.features.races.tables import IS_UNFINISHED, heartbeat, races, seats
from rushdeck.infra.common.times import ClockReading
from rushdeck.infra.db.database import notify
from rushdeck.infra.db.dialects import insert_if_new

_LAST_BEAT = select(heartbeat.c.beat_at, heartbeat.c.clock_shift_ms)
_LIVE = select(races.c.id).where(races.c.due_at.is_not(None))


def last_beat(conn: Connection) -> ClockReading | None:
    row = conn.execute(_LAST_BEAT).first()
    return ClockReading(*row) if row else None


def is_overdue(conn: Connection, reading: ClockReading) -> bool:
    last = last_beat(conn)
    return last is not None and is_outage(last, reading)


def beat(conn: Connection, last: ClockReading | None, reading: ClockReading) -> bool:
    """Record that a process can commit, in one statement. False if `last` is no longer the last."""
    row = {"beat_at": reading.now, "clock_shift_ms": reading.shift_ms}
    if last is None:
        first = insert_if_new(conn, heartbeat).values(id=1, **row)
        return conn.execute(first.returning(heartbeat.c.id)).first() is not None
    unchanged = heartbeat.c.beat_at == last.now, heartbeat.c.clock_shift_ms == last.shift_ms
    return conn.execute(update(heartbeat).where(*unchanged).values(row)).rowcount > 0


def beat_after_outage(conn: Connection, last: ClockReading, reading: ClockReading) -> bool:
    """As `beat`. Also mark the races that were under way, and excuse their players' absence."""
    if not beat(conn, last, reading):
        return False
    hit = _LIVE.where(races.c.starts_at + races.c.clock_shift_ms < reading.steady)
    marking = update(races).where(races.c.id.in_(_unlocked(hit)))
    marking = marking.values(outage=True, rated=False, version=races.c.version + 1)
    for race_id in conn.scalars(marking.returning(races.c.id)).all():
        notify(conn, RaceEdited(race_id))
    unfinished = select(seats.c.id).where(text(IS_UNFINISHED), seats.c.present_at.is_not(None))
    absent = update(seats).where(seats.c.id.in_(_unlocked(unfinished)))
    conn.execute(absent.values(present_at=reading.now))
    excused = seats.c.seen_at + (reading.steady - last.steady)
    _set_seen_at(conn, case((excused < reading.now, excused), else_=reading.now))
    return True


def make_shifted_races_due(conn: Connection, shift_ms: int) -> None:
    """Have the sweep visit each live race whose times are from before a step, and correct them."""
    shifted = _LIVE.where(races.c.clock_shift_ms != shift_ms)
    conn.execute(update(races).where(races.c.id.in_(_unlocked(shifted))).values(due_at=0))


def mark_seen(conn: Connection, player_ids: Sequence[str], now: int) -> None:
    """Only forward, in case this process has yet to learn of a step."""
    _set_seen_at(conn, now, seats.c.player_id.in_(player_ids), seats.c.seen_at < now)


def _set_seen_at(conn: Connection, value: object, *where: ColumnElement[bool]) -> None:
    watched = select(seats.c.id).where(seats.c.seen_at.is_not(None), *where)
    conn.execute(update(seats).where(seats.c.id.in_(_unlocked(watched))).values(seen_at=value))


def _unlocked(ids: Select[object]) -> Select[object]:
    return ids.with_for_update(key_share=True, skip_locked=True).correlate(None)
