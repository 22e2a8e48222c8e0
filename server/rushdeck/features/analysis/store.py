"""Stored analyses, and the claims that keep two processes from making the same one."""

import msgspec
from sqlalchemy import Connection, bindparam, select, update

from rushdeck.features.analysis.tables import analyses
from rushdeck.infra.common.identifiers import is_id
from rushdeck.infra.db.dialects import upsert
from rushdeck.protocol import Analysis

PENDING = Analysis("pending", [], None)
_ONE = select(analyses).where(analyses.c.race_id == bindparam("race_id"))


def read_analysis(conn: Connection, race_id: str, now: int) -> Analysis | None:
    """`PENDING` while some process is at work on it. Only an unsealed race has a row."""
    row = conn.execute(_ONE, {"race_id": race_id}).first() if is_id(race_id) else None
    if row is None or row.result is None:
        return PENDING if row and row.claimed_until > now else None
    return msgspec.json.decode(row.result, type=Analysis)


def claim_analysis(conn: Connection, race_id: str, now: int, until: int) -> bool:
    """False if the race has its result, or another's claim that has not run out."""
    claim = upsert(conn, analyses).values(race_id=race_id, claimed_until=until)
    claim = claim.on_conflict_do_update(
        index_elements=[analyses.c.race_id],
        set_={"claimed_until": until},
        where=analyses.c.result.is_(None) & (analyses.c.claimed_until <= now),
    )
    return conn.execute(claim.returning(analyses.c.race_id)).first() is not None


def extend_claim(conn: Connection, race_id: str, until: int) -> None:
    conn.execute(update(analyses).where(analyses.c.race_id == race_id).values(claimed_until=until))


def save_analysis(conn: Connection, race_id: str, analysis: Analysis) -> None:
    """The first result stays, so that an answer never changes."""
    unanswered = update(analyses).where(analyses.c.race_id == race_id, analyses.c.result.is_(None))
    conn.execute(unanswered.values(result=msgspec.json.encode(analysis).decode()))
