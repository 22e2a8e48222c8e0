"""Counts of a board's rows by band of scores, so that a rank costs a sum and not a long count."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, bindparam, case, delete, func, insert, select

from rushdeck.features.leaderboards.model.scores import Board, Row
from rushdeck.features.leaderboards.tables import board_rows, board_tallies

BANDS_A_STATEMENT = 20

_TALLIES = board_tallies.c
_COUNTS = _TALLIES.board, _TALLIES.band, _TALLIES.with_flagged, _TALLIES.without_flagged
_UNLOCKED = (
    select(_TALLIES.id)
    .where(_TALLIES.board.in_(bindparam("boards")), _TALLIES.band.in_(bindparam("bands")))
    .with_for_update(skip_locked=True)
    .correlate(None)
)
_TAKE_OUT = delete(board_tallies).where(_TALLIES.id.in_(_UNLOCKED)).returning(*_COUNTS)
_SUMS_BELOW = select(func.sum(_TALLIES.with_flagged), func.sum(_TALLIES.without_flagged)).where(
    _TALLIES.board == bindparam("board"), _TALLIES.band < bindparam("band")
)
_PAST_EVERY_BAND = 2**62


class Changes:
    """What to add to each band's two counts."""

    def __init__(self) -> None:
        self._sums: dict[tuple[str, int], list[int]] = defaultdict(lambda: [0, 0])

    def add(self, board: str, band: int, with_flagged: int, without_flagged: int) -> None:
        sums = self._sums[board, band]
        sums[0] += with_flagged
        sums[1] += without_flagged

    def count(self, rows: Iterable[Row], sign: int) -> None:
        for row in rows:
            band = Board.from_key(row.board).band_of(row.score)
            self.add(row.board, band, sign * (not row.stand_in), sign * (not row.flagged))

    def listed(self) -> list[tuple[str, int, int, int]]:
        return [(*place, sums[0], sums[1]) for place, sums in self._sums.items() if any(sums)]


def adjust(conn: Connection, changes: Sequence[tuple[str, int, int, int]]) -> None:
    """Games that end together never wait for each other here.

    A tally that another transaction holds is left alone and a second one is put beside it.
    Whoever comes next adds the two up.
    """
    for start in range(0, len(changes), BANDS_A_STATEMENT):
        some = changes[start : start + BANDS_A_STATEMENT]
        places = {"boards": list({c[0] for c in some}), "bands": list({c[1] for c in some})}
        merged = Changes()
        for tally in (*some, *conn.execute(_TAKE_OUT, places)):
            merged.add(*tally)
        names = [column.name for column in _COUNTS]
        if rows := [dict(zip(names, tally, strict=True)) for tally in merged.listed()]:
            conn.execute(insert(board_tallies), rows)


def total(conn: Connection, board: Board, flagged: bool, below_band: int = _PAST_EVERY_BAND) -> int:
    with_them, without = conn.execute(_SUMS_BELOW, {"board": board.key, "band": below_band}).one()
    return (with_them if flagged else without) or 0


def every_board(conn: Connection) -> list[Board]:
    keys = select(_TALLIES.board).union(select(board_rows.c.board).distinct())
    return [Board.from_key(key) for key in conn.scalars(keys)]


def corrections(conn: Connection, board: Board) -> list[tuple[str, int, int, int]]:
    """What the tallies lack, by a recount. It stays right whatever is committed after it."""
    rows, width = board_rows.c, board.band_width
    # SQL's remainder takes the sign of the score, and Python's does not.
    band = (rows.score - (rows.score % width + width) % width).label("band")
    counts = (func.sum(case((mark, 0), else_=1)) for mark in (rows.stand_in, rows.flagged))
    changes = Changes()
    for recount in conn.execute(
        select(band, *counts).where(rows.board == board.key).group_by("band")
    ):
        changes.add(board.key, *recount)
    for key, low, with_flagged, without in conn.execute(
        select(*_COUNTS).where(_TALLIES.board == board.key)
    ):
        changes.add(key, low, -with_flagged, -without)
    return changes.listed()
