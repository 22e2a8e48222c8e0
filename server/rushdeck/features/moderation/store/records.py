"""Players as a moderator sees them: the search, one player's record, and their results."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, case, desc, exists, func, or_, select, tuple_

from rushdeck.features.connections.tables import connections
from rushdeck.features.players.model.names import fold_name
from rushdeck.features.players.store.players import SEEN_AT, require_account
from rushdeck.features.players.tables import players
from rushdeck.features.races.tables import races, seats
from rushdeck.features.reports.store import OPEN_SUBJECTS
from rushdeck.features.reports.tables import reports
from rushdeck.infra.common.cursors import Int32, Int64, Word, decode_cursor, encode_cursor
from rushdeck.infra.common.text import is_printable
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import (
    Ban,
    PageQuery,
    Player,
    PlayerGroup,
    PlayerRecord,
    PlayerRecordPage,
    PlayerResult,
    PlayerResultPage,
    PlayerSearch,
)

_IS_ONLINE = exists().where(connections.c.player_id == players.c.id)
_FLAGGED = select(seats.c.player_id).where(seats.c.flagged, ~seats.c.struck)
_GROUPS: dict[PlayerGroup, ColumnElement[bool]] = {
    "online": _IS_ONLINE,
    "reported": players.c.id.in_(OPEN_SUBJECTS.with_only_columns(reports.c.player_id)),
    "flagged": players.c.id.in_(_FLAGGED),
    "banned": players.c.banned_at.is_not(None),
    "moderators": players.c.is_moderator,
}
_RECORDS = select(
    players,
    SEEN_AT.label("last_seen_at"),
    _IS_ONLINE.label("online"),
    _FLAGGED.with_only_columns(func.count())
    .where(seats.c.player_id == players.c.id)
    .scalar_subquery()
    .label("flagged"),
    OPEN_SUBJECTS.with_only_columns(func.count())
    .where(reports.c.player_id == players.c.id)
    .scalar_subquery()
    .label("open_reports"),
).where(players.c.deleted_at.is_(None))


def search_players(conn: Connection, query: PlayerSearch) -> PlayerRecordPage:
    """Newest first, after the one whose whole name or id was given."""
    key = fold_name(query.name)
    if not is_printable(key):  # No name has such a character, and PostgreSQL would fail on some.
        return PlayerRecordPage([], None)
    name = func.coalesce(players.c.folded_name, players.c.name_key)
    is_exact = or_(players.c.id == key, name == key)
    order = case((is_exact, 1), else_=0), players.c.created_at, players.c.id
    page = select(*order).where(
        players.c.deleted_at.is_(None), is_exact | name.contains(key, autoescape=True)
    )
    if query.only:
        page = page.where(_GROUPS[query.only])
    if query.cursor is not None:
        page = page.where(tuple_(*order) < decode_cursor(query.cursor, tuple[Int32, Int64, Word]))
    rows = conn.execute(page.order_by(*map(desc, order)).limit(query.limit + 1)).all()
    cursor = encode_cursor(*rows[-2]) if len(rows) > query.limit else None
    ids = [row.id for row in rows[: query.limit]]
    found = {row.id: _record(row) for row in conn.execute(_RECORDS.where(players.c.id.in_(ids)))}
    return PlayerRecordPage([found[id_] for id_ in ids], cursor)


def read_record(conn: Connection, player_id: str) -> PlayerRecord:
    require_account(conn, player_id)
    return _record(conn.execute(_RECORDS.where(players.c.id == player_id)).one())


def read_results(conn: Connection, player_id: str, query: PageQuery) -> PlayerResultPage:
    """Newest first."""
    require_account(conn, player_id)
    page = (
        select(seats, *races.c["variant", "finished_at"], races.c.kind.label("race_kind"))
        .join_from(seats, races)
        .where(seats.c.player_id == player_id, seats.c.kind == "player", seats.c.rank.is_not(None))
    )
    if query.cursor is not None:
        page = page.where(seats.c.id < decode_cursor(query.cursor, tuple[Int64])[0])
    rows = conn.execute(page.order_by(seats.c.id.desc()).limit(query.limit + 1)).all()
    cursor = encode_cursor(rows[-2].id) if len(rows) > query.limit else None
    return PlayerResultPage([_result(row) for row in rows[: query.limit]], cursor)


def _record(row: Row[Any]) -> PlayerRecord:
    ban = None
    if row.banned_at is not None:
        ends_at = None if row.ban_ends_at is None else to_datetime(row.ban_ends_at)
        ban = Ban(row.ban_reason, to_datetime(row.banned_at), ends_at)
    return PlayerRecord(
        player=Player(row.id, row.name, row.bot),
        created_at=to_datetime(row.created_at),
        seen_at=to_datetime(row.last_seen_at),
        online=row.online,
        has_password=row.password_hash is not None,
        moderator=row.is_moderator,
        ban=ban,
        flagged=row.flagged,
        open_reports=row.open_reports,
    )


def _result(row: Row[Any]) -> PlayerResult:
    return PlayerResult(
        race_id=row.race_id,
        seat=row.number,
        variant=row.variant,
        kind=row.race_kind,
        finished_at=to_datetime(row.finished_at),
        status=row.status,
        foundation=row.foundation,
        time_ms=row.time_ms,
        flagged=row.flagged,
        struck=row.struck,
    )
