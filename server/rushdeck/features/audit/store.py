"""Writing and reading the audit log. An entry is written in its action's transaction."""

from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, Row, exists, insert, select, update

from rushdeck.features.audit.model import Act, ActionName, FollowUp
from rushdeck.features.audit.tables import audit_log
from rushdeck.features.players.tables import players
from rushdeck.infra.common.cursors import Int64, decode_cursor, encode_cursor
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import Action, ActionPage, Player, SubjectQuery

FOLLOW_UP_PATIENCE_MS = 300_000
MAX_EXPORTED = 5000

_moderator, _player = players.alias(), players.alias()
_NEWEST_FIRST = (
    select(audit_log)
    .add_columns(_moderator.c.name.label("moderator_name"), _moderator.c.bot.label("moderator_bot"))
    .add_columns(_player.c.name.label("player_name"), _player.c.bot.label("player_bot"))
    .outerjoin_from(audit_log, _moderator, _moderator.c.id == audit_log.c.moderator_id)
    .outerjoin(_player, _player.c.id == audit_log.c.player_id)
    .order_by(audit_log.c.id.desc())
)
_TOLD_TO_THE_PLAYER: list[ActionName] = [
    "strike",
    "unstrike",
    "ban",
    "unban",
    "rename",
    "grant",
    "revoke",
    "reset_password",
]


def record(conn: Connection, /, act: Act, action: ActionName, **columns: object) -> int:
    """Returns the entry's id."""
    entry = insert(audit_log).values(
        at=act.at, action=action, reason=act.reason, **act.by._asdict(), **columns
    )
    entry_id: int = conn.execute(entry.returning(audit_log.c.id)).scalar_one()
    return entry_id


def record_with_follow_up(
    conn: Connection,
    act: Act,
    action: ActionName,
    player_id: str,
    race_id: str | None = None,
    **columns: object,
) -> FollowUp:
    columns |= {"player_id": player_id, "race_id": race_id}
    entry_id = record(conn, act, action, follow_up_at=act.at + FOLLOW_UP_PATIENCE_MS, **columns)
    return FollowUp(entry_id, player_id, race_id)


def is_recorded(conn: Connection, action: ActionName, **columns: object) -> bool:
    return bool(conn.scalar(select(select(audit_log).filter_by(action=action, **columns).exists())))


def has_overdue_follow_up(conn: Connection, now: int) -> bool:
    return bool(conn.scalar(select(exists().where(audit_log.c.follow_up_at <= now))))


def take_over_follow_up(conn: Connection, now: int) -> FollowUp | None:
    """One that is overdue. Other processes then leave it alone for a while."""
    overdue = select(*audit_log.c[FollowUp._fields]).where(audit_log.c.follow_up_at <= now)
    oldest = overdue.order_by(audit_log.c.follow_up_at).limit(1)
    row = conn.execute(oldest.with_for_update(skip_locked=True)).first()
    if row is None:
        return None
    postponing = update(audit_log).values(follow_up_at=now + FOLLOW_UP_PATIENCE_MS)
    conn.execute(postponing.filter_by(id=row.id))
    return FollowUp(*row)


def end_follow_up(conn: Connection, entry_id: int) -> None:
    conn.execute(update(audit_log).filter_by(id=entry_id).values(follow_up_at=None))


def read_log(conn: Connection, query: SubjectQuery) -> ActionPage:
    page = _NEWEST_FIRST
    if query.player is not None:
        page = page.where(audit_log.c.player_id == query.player)
    if query.race_id is not None:
        page = page.where(audit_log.c.race_id == query.race_id)
    if query.cursor is not None:
        page = page.where(audit_log.c.id < decode_cursor(query.cursor, tuple[Int64])[0])
    rows = conn.execute(page.limit(query.limit + 1)).all()
    cursor = encode_cursor(rows[-2].id) if len(rows) > query.limit else None
    return ActionPage([_action(row) for row in rows[: query.limit]], cursor)


def actions_on(conn: Connection, player_id: str) -> list[Action]:
    """For the player's own export. It names no moderator, and tells of no report."""
    theirs = _NEWEST_FIRST.where(
        audit_log.c.player_id == player_id, audit_log.c.action.in_(_TOLD_TO_THE_PLAYER)
    )
    return [replace(_action(r), moderator=None) for r in conn.execute(theirs.limit(MAX_EXPORTED))]


def erase_personal_text(conn: Connection, player_id: str) -> None:
    """The entries stay, so that what moderators did can still be checked."""
    theirs = update(audit_log).filter_by(player_id=player_id)
    conn.execute(theirs.values(reason=None, old_name=None, new_name=None))


def _action(row: Row[Any]) -> Action:
    moderator = Player(row.moderator_id, row.moderator_name, row.moderator_bot)
    return Action(
        id=row.id,
        at=to_datetime(row.at),
        action=row.action,
        source=row.source,
        moderator=moderator if row.moderator_id else None,
        player=Player(row.player_id, row.player_name, row.player_bot) if row.player_id else None,
        race_id=row.race_id,
        seat=row.seat,
        reason=row.reason,
        old_name=row.old_name,
        new_name=row.new_name,
        ends_at=None if row.ends_at is None else to_datetime(row.ends_at),
    )
