"""The server's heartbeat, whose gaps are outages, and the presence that it stores."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, Select, case, select, update

from rushdeck.features.races.model.lifecycle import OUTAGE_MS
from rushdeck.features.races.store.read import RaceEdited
from rushdeck.features.races.tables import heartbeat, races, seats
from rushdeck.infra.db.database import notify
from rushdeck.infra.db.dialects import upsert

_LAST_BEAT = select(heartbeat.c.beat_at)


def is_overdue(conn: Connection, now: int) -> bool:
    last = conn.scalar(_LAST_BEAT)
    return last is not None and now - last > OUTAGE_MS


def beat(conn: Connection, now: int) -> None:
    """Record that a process can commit, and deal with the outage if none could for too long."""
    last = conn.scalar(_LAST_BEAT.with_for_update())
    if last is None:
        conn.execute(upsert(conn, heartbeat).values(id=1, beat_at=now).on_conflict_do_nothing())
        return
    conn.execute(update(heartbeat).values(beat_at=max(now, last)))
    if now - last > OUTAGE_MS:
        _mark_outage(conn, now)
        excused = seats.c.seen_at + (now - last)
        _set_seen_at(conn, case((excused < now, excused), else_=now))


def mark_seen(conn: Connection, player_ids: Sequence[str], now: int) -> None:
    _set_seen_at(conn, now, seats.c.player_id.in_(player_ids))


def _mark_outage(conn: Connection, now: int) -> None:
    hit = select(races.c.id).where(races.c.due_at.is_not(None), races.c.starts_at < now)
    marking = (
        update(races)
        .where(races.c.id.in_(_locked(hit.order_by(races.c.id))))
        .values(outage=True, rated=False, version=races.c.version + 1)
    )
    for race_id in conn.scalars(marking.returning(races.c.id)).all():
        notify(conn, RaceEdited(race_id))


def _set_seen_at(conn: Connection, value: object, *where: ColumnElement[bool]) -> None:
    watched = select(seats.c.id).where(seats.c.seen_at.is_not(None), *where).order_by(seats.c.id)
    conn.execute(update(seats).where(seats.c.id.in_(_locked(watched))).values(seen_at=value))


def _locked(ids: Select[object]) -> Select[object]:
    return ids.with_for_update(key_share=True).correlate(None)
