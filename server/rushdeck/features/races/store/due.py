"""Finding the races that time is about to change. Each answer has ids and times, earliest first."""

from sqlalchemy import Connection, bindparam, select, update

from rushdeck.features.races.tables import races

_IS_COUNTING_DOWN = (races.c.status == "waiting") & races.c.starts_at.is_not(None)
_DUE = (
    select(races.c.id, races.c.due_at)
    .where(races.c.due_at.is_not(None))
    .order_by(races.c.due_at)
    .limit(bindparam("limit"))
)
_TO_START = _DUE.where(_IS_COUNTING_DOWN, races.c.due_at <= bindparam("by"))
_TO_EXPIRE = _DUE.where(~_IS_COUNTING_DOWN)


def due_to_start(conn: Connection, by: int, limit: int) -> list[tuple[str, int]]:
    return [(id_, at) for id_, at in conn.execute(_TO_START, {"by": by, "limit": limit})]


def due_to_expire(conn: Connection, limit: int) -> list[tuple[str, int]]:
    return [(id_, at) for id_, at in conn.execute(_TO_EXPIRE, {"limit": limit})]


def postpone(conn: Connection, race_id: str, due_at: int) -> None:
    live = update(races).where(races.c.id == race_id, races.c.due_at.is_not(None))
    conn.execute(live.values(due_at=due_at))
