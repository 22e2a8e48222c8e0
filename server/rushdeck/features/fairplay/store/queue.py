"""The ranked results that wait to be examined, in the order in which their games ended."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, exists, select, update

from rushdeck.features.fairplay.model.findings import Examination, Finding, is_for_organisers
from rushdeck.features.fairplay.store.fingerprints import add_fingerprints
from rushdeck.features.fairplay.tables import evidence
from rushdeck.features.players.tables import players
from rushdeck.features.races.model.policy import kinds_where
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.features.races.store.read import load_race
from rushdeck.features.races.tables import races, seats
from rushdeck.infra.db.dialects import insert_if_new

FEWEST_EVENTS = 20
"""A shorter game shows nothing, and wins nothing."""
IDS_PER_READ = 500


class QueuedResult(NamedTuple):
    seat_id: int
    player_id: str
    ended_at: int
    n: int
    time_ms: int
    variant: str
    seed: str
    solution: str | None
    starts_at: int
    tournament_id: str | None
    shares_deal: bool
    is_exempt: bool
    """A declared bot's or a deleted player's. It is looked at only as one that others may copy."""


_IS_EXEMPT = players.c.bot | players.c.deleted_at.is_not(None)
_NEXT = (
    select(evidence.c.seat_id, evidence.c.player_id, evidence.c.ended_at)
    .add_columns(seats.c.n, seats.c.time_ms, races.c.variant, races.c.seed, races.c.solution)
    .add_columns(races.c.starts_at, races.c.tournament_id)
    .add_columns(races.c.kind.in_(kinds_where(lambda policy: policy.shares_deal)))
    .add_columns(_IS_EXEMPT)
    .join_from(evidence, seats)
    .join(races)
    .join(players, players.c.id == evidence.c.player_id)
    .where(evidence.c.status == "queued")
    .order_by(evidence.c.ended_at, evidence.c.seat_id)
    .limit(1)
)


def queue_results(conn: Connection, race: Race) -> None:
    """An end step: queue those of a finished race's ranked results that are not known yet."""
    rows = [
        {
            "seat_id": seat.id,
            "player_id": seat.player_id,
            "ended_at": (race.starts_at or 0) + seat.at_ms,
            "status": "queued",
        }
        for seat in _seats_to_examine(race)
    ]
    if rows:
        conn.execute(insert_if_new(conn, evidence), rows)


def race_ids_started_since(conn: Connection, after: str, since: int) -> list[str]:
    recent = select(races.c.id).where(races.c.status == "finished", races.c.starts_at >= since)
    return list(
        conn.scalars(recent.where(races.c.id > after).order_by(races.c.id).limit(IDS_PER_READ))
    )


def race_if_missed(conn: Connection, race_id: str) -> Race | None:
    """The race, if it has a result that was never queued. A deleted player's was erased."""
    race = load_race(conn, race_id)
    missed = select(seats.c.id).join_from(seats, players)
    missed = missed.where(
        seats.c.id.in_([seat.id for seat in _seats_to_examine(race)]),
        players.c.deleted_at.is_(None),
        ~exists().where(evidence.c.seat_id == seats.c.id),
    )
    return race if conn.execute(missed).first() else None


def _seats_to_examine(race: Race) -> list[Seat]:
    is_ranked = race.policy.shares_deal or race.rated
    return [
        seat
        for seat in race.players
        if seat.n >= FEWEST_EVENTS and (is_ranked or (race.sets_records and seat.status == "won"))
    ]


def next_queued(conn: Connection) -> QueuedResult | None:
    row = conn.execute(_NEXT).first()
    return QueuedResult._make(row) if row else None


def save_findings(conn: Connection, result: QueuedResult, examination: Examination) -> bool:
    """Return False, and store nothing, if another process was first or the account has gone."""
    saving = update(evidence).filter_by(seat_id=result.seat_id, status="queued")
    saving = saving.values(_columns(examination.findings, result.tournament_id))
    if not conn.execute(saving).rowcount:
        return False
    add_fingerprints(conn, result.seat_id, examination.hashes, result.ended_at)
    for seat_id, finding in examination.copies.items():
        _add_finding(conn, seat_id, finding, result.tournament_id)
    return True


def _add_finding(
    conn: Connection, seat_id: int, finding: Finding, tournament_id: str | None
) -> None:
    """Open an examined result, unless it has such a signal. A queued one will find it itself."""
    examined = select(evidence.c.signals).join_from(evidence, players)
    examined = examined.where(
        evidence.c.seat_id == seat_id, evidence.c.status != "queued", ~_IS_EXEMPT
    )
    row = conn.execute(examined.with_for_update(of=evidence)).first()
    if row is None:
        return
    known = msgspec.json.decode(row.signals or "[]", type=list[Finding])
    if all(each.code != finding.code for each in known):
        columns = _columns([*known, finding], tournament_id)
        conn.execute(update(evidence).filter_by(seat_id=seat_id).values(columns))


def _columns(findings: Sequence[Finding], tournament_id: str | None) -> dict[str, str | None]:
    is_for_organiser = any(is_for_organisers(finding.code) for finding in findings)
    return {
        "status": "open" if findings else "clear",
        "signals": msgspec.json.encode(findings).decode() if findings else None,
        "tournament_id": tournament_id if is_for_organiser else None,
    }
