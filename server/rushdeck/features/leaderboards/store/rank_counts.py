"""Counts of a leaderboard's rows by band of scores, so that a rank is a sum and not a scan.

A band that can be crowded is counted by sub-band. An older release merges those counts into one
with no sub-band, which is still right for the band as a whole.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import gcd
from typing import NamedTuple

from sqlalchemy import Connection, ScalarSelect, bindparam, case, delete, func, insert, or_, select

from rushdeck.features.leaderboards.model.scores import (
    SUB_BAND_WIDTH,
    LeaderboardKey,
    LeaderboardRow,
)
from rushdeck.features.leaderboards.tables import band_counts, leaderboard_rows
from rushdeck.infra.common.batches import batches_of

BANDS_PER_STATEMENT = 20


class BandCount(NamedTuple):
    board: str
    band: int
    sub_band: int | None
    with_flagged: int
    without_flagged: int


_BAND_COUNTS = band_counts.c
_COUNTS = [_BAND_COUNTS[name] for name in BandCount._fields]
_UNLOCKED = (
    select(_BAND_COUNTS.id)
    .where(_BAND_COUNTS.board.in_(bindparam("boards")), _BAND_COUNTS.band.in_(bindparam("bands")))
    .where(
        or_(
            _BAND_COUNTS.sub_band.is_(None),
            _BAND_COUNTS.sub_band.between(bindparam("lowest"), bindparam("highest")),
        )
    )
    .with_for_update(skip_locked=True)
    .correlate(None)
)
_TAKE_OUT = delete(band_counts).where(_BAND_COUNTS.id.in_(_UNLOCKED)).returning(*_COUNTS)
_INSERT = insert(band_counts)
_SUMS_BELOW = select(
    func.sum(_BAND_COUNTS.with_flagged), func.sum(_BAND_COUNTS.without_flagged)
).where(_BAND_COUNTS.board == bindparam("board"), _BAND_COUNTS.band < bindparam("band"))
_SUMS_IN_BAND = select(
    func.count() - func.count(_BAND_COUNTS.sub_band),
    func.sum(_BAND_COUNTS.with_flagged),
    func.sum(_BAND_COUNTS.without_flagged),
).where(
    _BAND_COUNTS.board == bindparam("board"),
    _BAND_COUNTS.band == bindparam("band"),
    or_(_BAND_COUNTS.sub_band.is_(None), _BAND_COUNTS.sub_band < bindparam("sub_band")),
)
_PAST_EVERY_BAND = 2**62


class Changes:
    """What to add to each band's two counts."""

    def __init__(self) -> None:
        self._sums: dict[tuple[str, int, int | None], list[int]] = defaultdict(lambda: [0, 0])

    def add(self, count: BandCount, sign: int = 1) -> None:
        sums = self._sums[count.board, count.band, count.sub_band]
        sums[0] += sign * count.with_flagged
        sums[1] += sign * count.without_flagged

    def count(self, rows: Iterable[LeaderboardRow], sign: int) -> None:
        for row in rows:
            bands = LeaderboardKey.parse(row.board).bands_of(row.score)
            self.add(BandCount(row.board, *bands, not row.stand_in, not row.flagged), sign)

    def listed(self) -> list[BandCount]:
        return [BandCount(*at, sums[0], sums[1]) for at, sums in self._sums.items() if any(sums)]


def adjust(conn: Connection, changes: Sequence[BandCount]) -> None:
    """Add `changes` to the counts, without waiting for other transactions.

    A count that another transaction has locked gets a second row, and the next call merges them.
    """
    for some in batches_of(changes, BANDS_PER_STATEMENT):
        sub_bands = [c.sub_band for c in some if c.sub_band is not None] or [0]
        places = {
            "boards": list({c.board for c in some}),
            "bands": list({c.band for c in some}),
            "lowest": min(sub_bands),
            "highest": max(sub_bands),
        }
        merged = Changes()
        for count in (*some, *map(BandCount._make, conn.execute(_TAKE_OUT, places))):
            merged.add(count)
        if rows := [count._asdict() for count in merged.listed()]:
            conn.execute(_INSERT, rows)


def total(
    conn: Connection, leaderboard: LeaderboardKey, flagged: bool, below_band: int = _PAST_EVERY_BAND
) -> int:
    with_them, without = conn.execute(
        _SUMS_BELOW, {"board": leaderboard.text, "band": below_band}
    ).one()
    return (with_them if flagged else without) or 0


def total_of_board(flagged: bool) -> ScalarSelect[int]:
    """As `total`, for a statement that has the parameter `board`."""
    counts = _BAND_COUNTS.with_flagged if flagged else _BAND_COUNTS.without_flagged
    summed = select(func.sum(counts)).where(_BAND_COUNTS.board == bindparam("board"))
    return summed.scalar_subquery()


def counted_below(
    conn: Connection, leaderboard: LeaderboardKey, flagged: bool, score: int
) -> tuple[int, int]:
    """The nearest score up to this one at which a count begins, and the rows below that."""
    band, sub_band = leaderboard.bands_of(score)
    below = total(conn, leaderboard, flagged, band)
    if sub_band is None:
        return band, below
    wanted = {"board": leaderboard.text, "band": band, "sub_band": sub_band}
    merged, with_them, without = conn.execute(_SUMS_IN_BAND, wanted).one()
    if merged:
        return band, below
    return sub_band, below + ((with_them if flagged else without) or 0)


def every_leaderboard(conn: Connection) -> list[LeaderboardKey]:
    keys = select(_BAND_COUNTS.board).union(select(leaderboard_rows.c.board).distinct())
    return [LeaderboardKey.parse(key) for key in conn.scalars(keys)]


def corrections(conn: Connection, leaderboard: LeaderboardKey) -> list[list[BandCount]]:
    """Recount, and return what to add to each band. Later commits do not make that wrong."""
    rows = leaderboard_rows.c
    width = gcd(leaderboard.band_width, SUB_BAND_WIDTH)
    # SQL's remainder takes the sign of the score, and Python's does not.
    low = (rows.score - (rows.score % width + width) % width).label("low")
    counts = (func.sum(case((mark, 0), else_=1)) for mark in (rows.stand_in, rows.flagged))
    changes = Changes()
    for score, with_flagged, without in conn.execute(
        select(low, *counts).where(rows.board == leaderboard.text).group_by("low")
    ):
        bands = leaderboard.bands_of(score)
        changes.add(BandCount(leaderboard.text, *bands, with_flagged, without))
    for stored in conn.execute(select(*_COUNTS).where(_BAND_COUNTS.board == leaderboard.text)):
        changes.add(BandCount._make(stored), -1)
    by_band = defaultdict[int, list[BandCount]](list)
    for change in changes.listed():
        by_band[change.band].append(change)
    return list(by_band.values())
