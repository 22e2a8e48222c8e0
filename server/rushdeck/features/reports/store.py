"""Filing reports, reading them merged, and closing them."""

import math
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, exists, func, insert, select, update

from rushdeck.features.players.store.players import lock_players, require_account
from rushdeck.features.players.tables import SHOWN_NAME, players
from rushdeck.features.races.model.race import Seat
from rushdeck.features.races.store.read import load_race
from rushdeck.features.reports.tables import reports
from rushdeck.infra.common.cursors import Int64, decode_cursor, encode_cursor
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import (
    ErrorCode,
    NewReport,
    OwnReport,
    Player,
    Refusal,
    Report,
    ReportPage,
    ReportReason,
    SubjectQuery,
)

REASONS_SHOWN = 10
MAX_EXPORTED = 5000
_HOUR_MS = 3_600_000

_earlier, _accused = reports.alias(), players.alias()
_SUBJECT = ("player_id", "race_id", "name")
OPEN_SUBJECTS = select(reports).where(
    reports.c.closed_at.is_(None),
    ~exists().where(
        *(_earlier.c[column] == reports.c[column] for column in _SUBJECT),
        _earlier.c.closed_at.is_(None),
        _earlier.c.id < reports.c.id,
    ),
    ~exists().where(
        _accused.c.id == reports.c.player_id,
        _accused.c.banned_at.is_not(None),
        _accused.c.ban_ends_at.is_(None),
    ),
)
"""The first open report of each thing, which stands for the rest.

Those about a player who is banned for good are left out, and come back if the ban is lifted.
"""


class Subject(NamedTuple):
    player_id: str
    race_id: str
    name: str
    seat: int | None


def file_report(
    conn: Connection, reporter_id: str, new: NewReport, per_hour: int, now: int
) -> OwnReport:
    """Reporting a thing again changes nothing, so a dismissed report stays dismissed."""
    if new.player == reporter_id:
        raise Refusal(ErrorCode.BAD_REQUEST, "player: You cannot report yourself.")
    lock_players(conn, [reporter_id, require_account(conn, new.player).player.id])
    require_account(conn, reporter_id)
    accused = require_account(conn, new.player)
    seat = None if new.race_id is None else _finished_seat(conn, new.race_id, new.player)
    key = {
        "player_id": new.player,
        "race_id": new.race_id or "",
        "name": "" if seat else accused.player.name,
        "reporter_id": reporter_id,
    }
    row = conn.execute(select(reports).filter_by(**key)).first()
    if row is None:
        _require_hourly_allowance(conn, reporter_id, per_hour, now)
        adding = insert(reports).values(
            **key,
            seat=seat.number if seat else None,
            reason=new.reason,
            created_at=now,
            closed_at=now if seat and seat.struck else None,
        )
        row = conn.execute(adding.returning(reports)).one()
    return _own(row, accused.shown)


def open_reports(conn: Connection, query: SubjectQuery) -> ReportPage:
    """Oldest first."""
    page = OPEN_SUBJECTS.add_columns(players.c.name.label("player_name"), players.c.bot)
    page = page.join(players, players.c.id == reports.c.player_id)
    if query.player is not None:
        page = page.where(reports.c.player_id == query.player)
    if query.race_id is not None:
        page = page.where(reports.c.race_id == query.race_id)
    if query.cursor is not None:
        page = page.where(reports.c.id > decode_cursor(query.cursor, tuple[Int64])[0])
    rows = conn.execute(page.order_by(reports.c.id).limit(query.limit + 1)).all()
    cursor = encode_cursor(rows[-2].id) if len(rows) > query.limit else None
    return ReportPage([_merged(conn, row) for row in rows[: query.limit]], cursor)


def subject_if_open(conn: Connection, report_id: int) -> Subject | None:
    row = conn.execute(select(reports).filter_by(id=report_id)).first()
    if row is None:
        raise Refusal(ErrorCode.NOT_FOUND, "There is no report with that id.")
    return None if row.closed_at else Subject(row.player_id, row.race_id, row.name, row.seat)


def close_reports(conn: Connection, player_id: str, now: int, **subject: str) -> int:
    """Those about a player that have this `race_id`, and perhaps `name`. Returns how many."""
    closing = update(reports).filter_by(player_id=player_id, closed_at=None, **subject)
    return conn.execute(closing.values(closed_at=now)).rowcount


def reports_by(conn: Connection, reporter_id: str) -> list[OwnReport]:
    """Newest first."""
    theirs = select(reports, SHOWN_NAME.label("player_name"), players.c.bot)
    theirs = theirs.join_from(reports, players, players.c.id == reports.c.player_id)
    theirs = theirs.where(reports.c.reporter_id == reporter_id).order_by(reports.c.id.desc())
    rows = conn.execute(theirs.limit(MAX_EXPORTED))
    return [_own(row, Player(row.player_id, row.player_name, row.bot)) for row in rows]


def erase_reports(conn: Connection, player_id: str) -> None:
    """Those by the player, and those about them."""
    conn.execute(delete(reports).filter_by(reporter_id=player_id))
    conn.execute(delete(reports).filter_by(player_id=player_id))


def _finished_seat(conn: Connection, race_id: str, player_id: str) -> Seat:
    race = load_race(conn, race_id)
    seat = race.seat_of(player_id)
    if seat is None:
        raise Refusal(ErrorCode.NOT_FOUND, "That player has no seat in that race.")
    if race.status != "finished":
        message = "A result can be reported once its race has finished."
        raise Refusal(ErrorCode.NOT_FINISHED, message)
    return seat


def _require_hourly_allowance(conn: Connection, reporter_id: str, most: int, now: int) -> None:
    recent = reports.c.reporter_id == reporter_id, reports.c.created_at > now - _HOUR_MS
    counted = select(func.count(), func.min(reports.c.created_at)).where(*recent)
    count, oldest = conn.execute(counted).one()
    if count >= most:
        wait_s = math.ceil(((oldest or now) + _HOUR_MS - now) / 1000)
        message = f"You can make {most} reports an hour. Try again in {math.ceil(wait_s / 60)} min."
        raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=wait_s)


def _merged(conn: Connection, first: Row[Any]) -> Report:
    alike = (
        select(*players.c["id", "name", "bot"], *reports.c["reason", "created_at"])
        .add_columns(func.count().over().label("total"))
        .join_from(reports, players, players.c.id == reports.c.reporter_id)
        .where(*(reports.c[column] == getattr(first, column) for column in _SUBJECT))
        .where(reports.c.closed_at.is_(None))
    )
    rows = conn.execute(alike.order_by(reports.c.id).limit(REASONS_SHOWN)).all()
    return Report(
        id=first.id,
        player=Player(first.player_id, first.player_name, first.bot),
        race_id=first.race_id or None,
        seat=first.seat,
        name=first.name or None,
        count=rows[0].total,
        reasons=[ReportReason(Player(*r[:3]), r.reason, to_datetime(r.created_at)) for r in rows],
    )


def _own(row: Row[Any], accused: Player) -> OwnReport:
    return OwnReport(row.id, accused, row.race_id or None, row.reason, to_datetime(row.created_at))
