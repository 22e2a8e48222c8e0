"""Forgetting: what has been kept for long enough, and what goes with an account."""

from sqlalchemy import ColumnElement, Connection, Table, delete, select, tuple_

from rushdeck.features.fairplay.tables import evidence, fingerprints, origins
from rushdeck.features.races.tables import seats
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol.own_data import AttemptOrigin

ROWS_PER_BATCH = 200
"""On SQLite, moves wait for each transaction."""
MAX_EXPORTED_ORIGINS = 5000


def _expired(before: int) -> dict[Table, ColumnElement[bool]]:
    return {
        origins: origins.c.at < before,
        fingerprints: fingerprints.c.at < before,
        evidence: (evidence.c.status == "clear") & (evidence.c.ended_at < before),
    }


def has_expired(conn: Connection, before: int) -> bool:
    checks = (select(table).where(old).exists() for table, old in _expired(before).items())
    return any(conn.execute(select(*checks)).one())


def delete_some_expired(conn: Connection, before: int) -> None:
    for table, is_old in _expired(before).items():
        key = table.primary_key.columns
        batch = select(*key).where(is_old).limit(ROWS_PER_BATCH).with_for_update(skip_locked=True)
        conn.execute(delete(table).where(tuple_(*key).in_(batch.correlate(None))))


def erase_evidence(conn: Connection, player_id: str) -> None:
    for table in (origins, evidence):
        conn.execute(delete(table).filter_by(player_id=player_id))


def origins_of(conn: Connection, player_id: str) -> list[AttemptOrigin]:
    theirs = select(seats.c.race_id, origins.c.at, origins.c.browser).join_from(origins, seats)
    theirs = theirs.where(origins.c.player_id == player_id).order_by(origins.c.seat_id.desc())
    return [
        AttemptOrigin(race_id, to_datetime(at), browser is not None)
        for race_id, at, browser in conn.execute(theirs.limit(MAX_EXPORTED_ORIGINS))
    ]
