"""What monitors ask of the database."""

from typing import NamedTuple

from sqlalchemy import Connection, false, func, select, update

from rushdeck.features.deals.tables import deal_pool
from rushdeck.features.races.tables import heartbeat, races


class Counts(NamedTuple):
    live_races: dict[str, int]
    """By status."""
    pooled_deals: dict[str, int]
    """By variant."""


def try_writing(conn: Connection) -> None:
    """Changes nothing, yet fails on a database that is read-only or locked."""
    conn.execute(update(heartbeat).where(false()).values(beat_at=0))


def read_counts(conn: Connection) -> Counts:
    live = select(races.c.status, func.count()).where(races.c.due_at.is_not(None))
    pooled = select(deal_pool.c.variant, func.count())
    return Counts(
        dict(conn.execute(live.group_by(races.c.status)).all()),
        dict(conn.execute(pooled.group_by(deal_pool.c.variant)).all()),
    )
