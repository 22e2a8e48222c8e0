"""A short log of which races have changed, which any process can follow. Moves are not in it.

In place of a race's id, a row may have a prefix and the id of a tournament whose rounds have
changed, or of a player whose entry has.
"""

from collections.abc import Collection
from itertools import islice

from sqlalchemy import BigInteger, Connection, bindparam, delete, func, insert, literal, select

from rushdeck.features.races.tables import race_changes

ROUNDS_OF = "rounds:"
ENTRY_OF = "entry:"

_INSERT = insert(race_changes)
_CHANGES = select(race_changes.c.id, race_changes.c.race_id).order_by(race_changes.c.id)
_AFTER = _CHANGES.where(race_changes.c.id > bindparam("after")).limit(bindparam("limit"))
_AMONG = _CHANGES.where(race_changes.c.id.in_(bindparam("ids")))


def log_change(conn: Connection, race_id: str, now: int) -> None:
    conn.execute(_INSERT, {"race_id": race_id, "at": now})


def log_rounds_change(conn: Connection, tournament_id: str, now: int) -> None:
    log_change(conn, ROUNDS_OF + tournament_id, now)


def log_entry_change(conn: Connection, player_id: str, now: int) -> None:
    log_change(conn, ENTRY_OF + player_id, now)


def last_change(conn: Connection) -> int:
    return conn.scalar(select(func.max(race_changes.c.id))) or 0


def gaps_before(conn: Connection, last: int, look_back: int, limit: int) -> list[int]:
    """The numbers under `last` that have no row, highest first. Each may yet be committed."""
    if conn.dialect.name == "sqlite":  # Its one writer commits them in order.
        return []
    floor, number = max(0, last - look_back), race_changes.c.id
    previous = (
        func.lag(number, 1, literal(floor, BigInteger)).over(order_by=number).label("previous")
    )
    steps = select(number, previous).where(number > floor, number <= last).subquery()
    gaps = select(steps).where(steps.c.id - steps.c.previous > 1).order_by(steps.c.id.desc())
    rows = conn.execute(gaps.limit(limit)).all()
    return list(islice((n for row in rows for n in range(row.id - 1, row.previous, -1)), limit))


def read_changes(
    conn: Connection, after: int, missing: Collection[int], limit: int
) -> dict[int, str]:
    """Race ids by the number of their change: the next ones, and any of `missing` now there."""
    rows = [*conn.execute(_AFTER, {"after": after, "limit": limit})]
    if missing:
        rows += conn.execute(_AMONG, {"ids": list(missing)})
    return dict(map(tuple, rows))


def old_changes(conn: Connection, before: int, limit: int) -> list[int]:
    """The last is always kept, so that a reader can tell where the log has got to."""
    oldest = select(race_changes.c.id, race_changes.c.at).order_by(race_changes.c.id)
    return [id_ for id_, at in conn.execute(oldest.limit(limit + 1)).all()[:-1] if at < before]


def delete_changes(conn: Connection, ids: list[int]) -> None:
    conn.execute(delete(race_changes).where(race_changes.c.id.in_(ids)))
