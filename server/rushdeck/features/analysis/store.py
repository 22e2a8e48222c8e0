"""Stored analyses, and the claims that keep two processes from making the same one."""

import msgspec
from sqlalchemy import Connection, select, update

from rushdeck.features.analysis.tables import analyses
from rushdeck.features.races.model import seal
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.store.read import load_race
from rushdeck.infra.db.dialects import upsert
from rushdeck.protocol import Analysis


def read_analysis(conn: Connection, race_id: str, now: int) -> tuple[Race, Analysis | None, bool]:
    """The race, its result if there is one, and whether some process is at work on it."""
    race = load_race(conn, race_id)
    seal.require_unsealed(race)
    row = conn.execute(select(analyses).where(analyses.c.race_id == race_id)).first()
    if row is None or row.result is None:
        return race, None, row is not None and row.claimed_until > now
    return race, msgspec.json.decode(row.result, type=Analysis), False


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
