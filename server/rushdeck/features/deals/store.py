"""The pool of proven deals."""

from collections import Counter
from datetime import date
from typing import get_args

from sqlalchemy import Connection, case, delete, func, insert, select

from rushdeck.features.deals.model import Deal
from rushdeck.features.deals.tables import dailies, deal_pool
from rushdeck.protocol import Difficulty

DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)

RESERVE = 2
"""The oldest deals of each variant, which only dailies and matchmade races may take."""

_GROUPS = (deal_pool.c.variant, deal_pool.c.difficulty)
_COUNTS = select(*_GROUPS, func.count()).group_by(*_GROUPS)


def take_deal(
    conn: Connection, variant: str, difficulty: Difficulty | None = None, *, keep: int = RESERVE
) -> Deal | None:
    """Remove the oldest deal but `keep`, of the nearest difficulty that the pool has."""
    of_variant = deal_pool.c.variant == variant
    fitting = select(deal_pool).where(of_variant)
    if keep:
        # Exclude by id: concurrent callers that only counted the pool could empty it together.
        reserved = select(deal_pool.c.id).where(of_variant).order_by(deal_pool.c.id).limit(keep)
        fitting = fitting.where(deal_pool.c.id.not_in(reserved.correlate(None)))
    if difficulty:
        wanted = DIFFICULTIES.index(difficulty)
        distances = {name: abs(index - wanted) for index, name in enumerate(DIFFICULTIES)}
        fitting = fitting.order_by(case(distances, value=deal_pool.c.difficulty))
    oldest = fitting.order_by(deal_pool.c.id).limit(1).with_for_update(skip_locked=True)
    row = conn.execute(oldest).first()
    if row is None:
        return None
    conn.execute(delete(deal_pool).where(deal_pool.c.id == row.id))
    return Deal(row.seed, row.solution, row.difficulty)


def add_deal(conn: Connection, variant: str, deal: Deal) -> None:
    conn.execute(insert(deal_pool), {"variant": variant, **deal._asdict()})


def count_deals(conn: Connection) -> dict[str, Counter[str | None]]:
    """By variant, then by difficulty. A variant with none is left out."""
    counts: dict[str, Counter[str | None]] = {}
    for variant, difficulty, count in conn.execute(_COUNTS):
        counts.setdefault(variant, Counter())[difficulty] = count
    return counts


class ReserveEmpty(Exception):
    """The pool has no deal. `ProvenDealRetry` proves one and runs the transaction again."""


def take_reserved_deal(conn: Connection, variant: str) -> Deal:
    deal = take_deal(conn, variant, keep=0)
    if deal is None:
        raise ReserveEmpty
    return deal


def dailies_beside(
    conn: Connection, variant: str, first: date, last: date, today: date
) -> tuple[date | None, date | None]:
    """The nearest days with a challenge before `first` and after `last`.

    Today has one, since it is made when first asked for. Tomorrow's is not open.
    """
    days = select(dailies.c.day).where(dailies.c.variant == variant).limit(1)
    earlier = conn.scalar(days.where(dailies.c.day < first).order_by(dailies.c.day.desc()))
    if last >= today:
        return earlier, None
    later = conn.scalar(days.where(dailies.c.day > last).order_by(dailies.c.day))
    return earlier, min(later or today, today)
