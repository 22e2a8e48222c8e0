"""Running matches, and finished public races in an order that a reader can follow.

Races do not commit in the order of `finished_at`, so a cursor on that would skip some. They are
numbered afterwards instead, by one transaction at a time.
"""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select, text, tuple_, update

from rushdeck.features.races.store.mentions import IS_WATCHABLE
from rushdeck.features.races.store.read import IS_PUBLIC, RaceIds, count_seats
from rushdeck.features.races.tables import IS_RUNNING, IS_UNNUMBERED, races
from rushdeck.infra.common.cursors import Int64, Word, decode_cursor, encode_cursor
from rushdeck.infra.db.advisory_locks import lock_name
from rushdeck.protocol import MatchQuery

RACES_PER_WRITE = 200
NOT_PUBLIC = 0
MAX_PASSED_OVER = 2000
"""Results that one page may go through and leave out for their time."""

_UNNUMBERED = (
    select(races.c.id, IS_PUBLIC)
    .where(text(IS_UNNUMBERED))
    .order_by(races.c.finished_at, races.c.id)
)
_LAST_NUMBER = select(func.max(races.c.result_number)).where(races.c.result_number > NOT_PUBLIC)
_NUMBER = update(races).where(races.c.id == bindparam("row_id"))


class Search(NamedTuple):
    """A range of results' numbers."""

    after: int
    up_to: int
    not_before: int

    @property
    def most_passed_over(self) -> int:
        return self.up_to - self.after if self.not_before else 0


def running_matches(conn: Connection, query: MatchQuery) -> RaceIds:
    """A page, newest first."""
    page = select(races.c.starts_at, races.c.id)
    page = page.where(text(IS_RUNNING), IS_WATCHABLE)
    if query.variant is not None:
        page = page.where(races.c.variant == query.variant)
    if query.cursor is not None:
        last = decode_cursor(query.cursor, tuple[Int64, Word])
        page = page.where(tuple_(races.c.starts_at, races.c.id) < last)
    page = page.order_by(races.c.starts_at.desc(), races.c.id.desc())
    rows = conn.execute(page.limit(query.limit + 1)).all()
    cursor = encode_cursor(*rows[-2]) if len(rows) > query.limit else None
    return RaceIds(count_seats(conn, [row.id for row in rows[: query.limit]]), cursor)


def has_unnumbered(conn: Connection) -> bool:
    return conn.execute(_UNNUMBERED.limit(1)).first() is not None


def number_results(conn: Connection) -> bool:
    """Number the races that finished first. Return whether there may be more."""
    lock_name(conn, "results")
    unlocked = _UNNUMBERED.with_for_update(key_share=True, skip_locked=True)
    found = conn.execute(unlocked.limit(RACES_PER_WRITE)).all()
    number, rows = conn.scalar(_LAST_NUMBER) or 0, []
    for race_id, is_public in found:
        number += bool(is_public)
        rows.append({"row_id": race_id, "result_number": number if is_public else NOT_PUBLIC})
    if rows:
        conn.execute(_NUMBER, rows)
    return len(found) == RACES_PER_WRITE


def latest_cursor(conn: Connection, not_before: int) -> str:
    return encode_cursor(conn.scalar(_LAST_NUMBER) or 0, not_before)


def plan_search(conn: Connection, cursor: str | None) -> Search:
    """A cursor is the last number given out, and a time before which results are left out."""
    after, not_before = (0, 0) if cursor is None else decode_cursor(cursor, tuple[Int64, Int64])
    last = conn.scalar(_LAST_NUMBER) or 0
    after = min(max(after, NOT_PUBLIC), last)
    return Search(after, min(last, after + MAX_PASSED_OVER) if not_before else last, not_before)


def find_results(conn: Connection, search: Search, limit: int) -> RaceIds:
    number = races.c.result_number
    page = select(number, races.c.id).where(number > search.after, number <= search.up_to)
    page = page.where(races.c.finished_at >= search.not_before).order_by(number)
    rows = conn.execute(page.limit(limit)).all()
    last = rows[-1].result_number if len(rows) == limit else search.up_to
    cursor = encode_cursor(last, search.not_before)
    return RaceIds(count_seats(conn, [row.id for row in rows]), cursor)
