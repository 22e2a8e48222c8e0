"""Counts of a leaderboard's rows by band of scores, so that a rank is a sum and not a scan."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, bindparam, case, delete, func, insert, select

from rushdeck.features.leaderboards.model.scores import LeaderboardKey, LeaderboardRow
from rushdeck.features.leaderboards.tables import band_counts, leaderboard_rows

BANDS_PER_STATEMENT = 20

_BAND_COUNTS = band_counts.c
_COUNTS = (
    _BAND_COUNTS.board,
    _BAND_COUNTS.band,
    _BAND_COUNTS.with_flagged,
    _BAND_COUNTS.without_flagged,
)
_UNLOCKED = (
    select(_BAND_COUNTS.id)
    .where(_BAND_COUNTS.board.in_(bindparam("boards")), _BAND_COUNTS.band.in_(bindparam("bands")))
    .with_for_update(skip_locked=True)
    .correlate(None)
)
_TAKE_OUT = delete(band_counts).where(_BAND_COUNTS.id.in_(_UNLOCKED)).returning(*_COUNTS)
_SUMS_BELOW = select(
    func.sum(_BAND_COUNTS.with_flagged), func.sum(_BAND_COUNTS.without_flagged)
).where(_BAND_COUNTS.board == bindparam("board"), _BAND_COUNTS.band < bindparam("band"))
_PAST_EVERY_BAND = 2**62


class Changes:
    """What to add to each band's two counts."""

    def __init__(self) -> None:
        self._sums: dict[tuple[str, int], list[int]] = defaultdict(lambda: [0, 0])

    def add(self, leaderboard: str, band: int, with_flagged: int, without_flagged: int) -> None:
        sums = self._sums[leaderboard, band]
        sums[0] += with_flagged
        sums[1] += without_flagged

    def count(self, rows: Iterable[LeaderboardRow], sign: int) -> None:
        for row in rows:
            band = LeaderboardKey.parse(row.board).band_of(row.score)
            self.add(row.board, band, sign * (not row.stand_in), sign * (not row.flagged))

    def listed(self) -> list[tuple[str, int, int, int]]:
        return [(*place, sums[0], sums[1]) for place, sums in self._sums.items() if any(sums)]


def adjust(conn: Connection, changes: Sequence[tuple[str, int, int, int]]) -> None:
    """Add `changes` to the counts, without waiting for other transactions.

    A count that another transaction has locked gets a second row, and the next call merges them.
    """
    for start in range(0, len(changes), BANDS_PER_STATEMENT):
        some = changes[start : start + BANDS_PER_STATEMENT]
        places = {"boards": list({c[0] for c in some}), "bands": list({c[1] for c in some})}
        merged = Changes()
        for count in (*some, *conn.execute(_TAKE_OUT, places)):
            merged.add(*count)
        names = [column.name for column in _COUNTS]
        if rows := [dict(zip(names, count, strict=True)) for count in merged.listed()]:
            conn.execute(insert(band_counts), rows)


def total(
    conn: Connection, leaderboard: LeaderboardKey, flagged: bool, below_band: int = _PAST_EVERY_BAND
) -> int:
    with_them, without = conn.execute(
        _SUMS_BELOW, {"board": leaderboard.text, "band": below_band}
    ).one()
    return (with_them if flagged else without) or 0


def every_leaderboard(conn: Connection) -> list[LeaderboardKey]:
    keys = select(_BAND_COUNTS.board).union(select(leaderboard_rows.c.board).distinct())
    return [LeaderboardKey.parse(key) for key in conn.scalars(keys)]


def corrections(conn: Connection, leaderboard: LeaderboardKey) -> list[tuple[str, int, int, int]]:
    """Recount, and return what to add. Later commits do not make that difference wrong."""
    rows, width = leaderboard_rows.c, leaderboard.band_width
    # SQL's remainder takes the sign of the score, and Python's does not.
    band = (rows.score - (rows.score % width + width) % width).label("band")
    counts = (func.sum(case((mark, 0), else_=1)) for mark in (rows.stand_in, rows.flagged))
    changes = Changes()
    for recount in conn.execute(
        select(band, *counts).where(rows.board == leaderboard.text).group_by("band")
    ):
        changes.add(leaderboard.text, *recount)
    for key, low, with_flagged, without in conn.execute(
        select(*_COUNTS).where(_BAND_COUNTS.board == leaderboard.text)
    ):
        changes.add(key, low, -with_flagged, -without)
    return changes.listed()
