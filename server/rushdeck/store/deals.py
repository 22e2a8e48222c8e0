"""The pool of proven deals."""

from sqlalchemy import Connection, delete, func, select

from rushdeck.domain.race import Deal
from rushdeck.protocol import Difficulty
from rushdeck.store.tables.deals import deal_pool

RESERVE = 2
"""Deals of each variant that only dailies and matchmade races may take."""


def take_deal(
    conn: Connection, variant: str, difficulty: Difficulty | None = None, *, reserve: bool = False
) -> Deal | None:
    """Remove the oldest fitting deal from the pool, if it can spare one."""
    of_variant = deal_pool.c.variant == variant
    held = conn.execute(select(func.count()).where(of_variant)).scalar_one()
    if not reserve and held <= RESERVE:
        return None
    fitting = select(deal_pool).where(of_variant).order_by(deal_pool.c.id).limit(1)
    if difficulty:
        fitting = fitting.where(deal_pool.c.difficulty == difficulty)
    row = conn.execute(fitting.with_for_update(skip_locked=True)).first()
    if row is None:
        return None
    conn.execute(delete(deal_pool).where(deal_pool.c.id == row.id))
    return Deal(row.seed, row.solution, row.difficulty)
