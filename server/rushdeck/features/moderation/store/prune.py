"""Deleting what nobody will ask for again: cancelled lobbies, and guests who never played.

Both go by the foreign keys, so a row that any other table needs is kept.
"""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, Connection, FromClause, Table, delete, exists, select, update

from rushdeck.features.players.store.players import SEEN_AT
from rushdeck.features.players.tables import players, tokens
from rushdeck.features.races.tables import races, seats
from rushdeck.infra.db.schema import Schema

ROWS_PER_BATCH = 200
"""On SQLite, moves wait for each transaction."""


def stale_rematches(conn: Connection, before: int, after_id: str) -> list[str]:
    """The next few ids of races whose rematch is an old lobby, which is about to be deleted."""
    played = races.alias()
    found = select(played.c.id).join(races, races.c.id == played.c.rematch_id)
    found = found.where(played.c.id > after_id, _old_and_cancelled(before))
    return list(conn.scalars(found.order_by(played.c.id).limit(ROWS_PER_BATCH)))


def forget_rematches(conn: Connection, ids: list[str], before: int) -> int:
    lobby = races.alias()
    is_still_old = exists().where(
        lobby.c.id == races.c.rematch_id, _old_and_cancelled(before, lobby)
    )
    forgetting = update(races).values(rematch_id=None, version=races.c.version + 1)
    return conn.execute(forgetting.where(races.c.id.in_(ids), is_still_old)).rowcount


def old_lobbies(conn: Connection, before: int, after_id: str, schema: Schema) -> list[str]:
    """The next few ids of races that were cancelled before the given time."""
    found = select(races.c.id).where(races.c.id > after_id, *_is_old_lobby(before, schema))
    return list(conn.scalars(found.order_by(races.c.id).limit(ROWS_PER_BATCH)))


def delete_lobbies(conn: Connection, ids: list[str], before: int, schema: Schema) -> int:
    ids = _lock(conn, races, ids, _is_old_lobby(before, schema))
    conn.execute(delete(seats).where(seats.c.race_id.in_(ids)))
    conn.execute(delete(races).where(races.c.id.in_(ids)))
    return len(ids)


def idle_guests(conn: Connection, before: int, after_id: str, schema: Schema) -> list[str]:
    """The next few ids of old guests who have been in nothing but old lobbies."""
    found = select(players.c.id).where(players.c.id > after_id, *_is_guest(before))
    kept = select(races.c.id).where(~_old_and_cancelled(before))
    found = found.where(
        ~kept.where(races.c.creator_id == players.c.id).exists(),
        ~kept.join_from(races, seats).where(seats.c.player_id == players.c.id).exists(),
        *_unreferenced(schema, players, but=(tokens, races, seats)),
    )
    return list(conn.scalars(found.order_by(players.c.id).limit(ROWS_PER_BATCH)))


def delete_guests(conn: Connection, ids: list[str], before: int, schema: Schema) -> int:
    ids = _lock(
        conn, players, ids, [*_is_guest(before), *_unreferenced(schema, players, but=(tokens,))]
    )
    conn.execute(delete(tokens).where(tokens.c.player_id.in_(ids)))
    conn.execute(delete(players).where(players.c.id.in_(ids)))
    return len(ids)


def _old_and_cancelled(before: int, table: FromClause = races) -> ColumnElement[bool]:
    return (table.c.status == "cancelled") & (table.c.finished_at < before)


def _is_old_lobby(before: int, schema: Schema) -> list[ColumnElement[bool]]:
    return [_old_and_cancelled(before), *_unreferenced(schema, races, but=(seats,))]


def _is_guest(before: int) -> list[ColumnElement[bool]]:
    """A banned guest is kept, and with them the ban on their name."""
    who = players.c
    return [before > SEEN_AT, who.password_hash.is_(None), who.banned_at.is_(None)]


def _unreferenced(
    schema: Schema, table: Table, but: tuple[Table, ...]
) -> Iterator[ColumnElement[bool]]:
    for other in schema.sorted_tables:
        for key in other.foreign_keys:
            if key.references(table) and other not in but and key.ondelete != "CASCADE":
                yield ~exists().where(key.parent == key.column)


def _lock(
    conn: Connection, table: Table, ids: list[str], conditions: list[ColumnElement[bool]]
) -> list[str]:
    """Those that meet the conditions once locked: a guest may have sat down meanwhile."""
    rows = select(table.c.id).where(table.c.id.in_(ids))
    locked = conn.scalars(rows.with_for_update(skip_locked=True)).all()
    return list(conn.scalars(select(table.c.id).where(table.c.id.in_(locked), *conditions)))
