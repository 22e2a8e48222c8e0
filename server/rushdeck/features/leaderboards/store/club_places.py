"""Ranking a club's members among themselves.

Each page looks up every member's score by its key, so the work grows with the club and not with
the leaderboard. The database does the ranking, and only the page's rows reach Python.
"""

from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Integer,
    Select,
    bindparam,
    func,
    select,
    tuple_,
)

from rushdeck.features.clubs.tables import members
from rushdeck.features.leaderboards.model.scores import LeaderboardKey, LeaderboardRow
from rushdeck.features.leaderboards.tables import leaderboard_rows
from rushdeck.infra.db.schema import Key
from rushdeck.protocol import BoardQuery

_ROW = leaderboard_rows.c
# PostgreSQL takes a leaderboard that is newer than its statistics to be empty, and would read all
# of it for each member. A subquery hides which one it is.
_ON_LEADERBOARD = _ROW.board == select(bindparam("board", type_=Key)).scalar_subquery()


def _members_score(is_shown: ColumnElement[bool], *, stand_in: bool) -> ColumnElement[int]:
    """By the whole primary key, or SQLite would scan the covering index of the order."""
    key = _ROW.player_id == members.c.player_id, _ON_LEADERBOARD, _ROW.stand_in == stand_in
    return select(_ROW.score).where(*key, is_shown).scalar_subquery()


class _Statements:
    def __init__(self, *, flagged: bool) -> None:
        is_shown = ~_ROW.stand_in if flagged else ~_ROW.flagged
        score = _members_score(is_shown, stand_in=False)
        if not flagged:
            score = func.coalesce(score, _members_score(is_shown, stand_in=True))
        scores = (
            select(members.c.player_id, score.label("score"))
            .where(members.c.club_id == bindparam("club_id"))
            .cte("club_scores")
            .prefix_with("MATERIALIZED")
        )
        order = scores.c.score, scores.c.player_id
        places = (
            select(
                scores,
                func.rank().over(order_by=scores.c.score).label("rank"),
                func.row_number().over(order_by=order).label("place"),
            )
            .where(scores.c.score.is_not(None))
            .cte("club_places")
            .prefix_with("MATERIALIZED")
        )
        total = select(func.count(scores.c.score))
        page = (
            select(places.c.player_id, places.c.rank, total.scalar_subquery().label("total"))
            .order_by(places.c.place)
            .limit(bindparam("limit"))
        )
        given = tuple_(bindparam("score", type_=BigInteger), bindparam("player_id", type_=Key))
        own = select(places.c.place).where(places.c.player_id == bindparam("around"))
        first = own.correlate(None).scalar_subquery() - bindparam("above", type_=Integer)
        self.total: Select[int] = total
        self.after = page.where(tuple_(places.c.score, places.c.player_id) > given)
        self.around = page.where(places.c.place >= first)
        self.rows = select(_ROW.player_id, *(_ROW[name] for name in LeaderboardRow._fields)).where(
            _ROW.player_id.in_(bindparam("ids")), _ON_LEADERBOARD, is_shown
        )


_STATEMENTS = {flagged: _Statements(flagged=flagged) for flagged in (True, False)}
"""By whether flagged results are shown."""


class Place(NamedTuple):
    rank: int
    player_id: str
    row: LeaderboardRow


def club_places(
    conn: Connection, leaderboard: LeaderboardKey, query: BoardQuery, after: tuple[int, str]
) -> tuple[list[Place], int]:
    """A page's places and one more, and the total. There are none if `around` has no place."""
    statements = _STATEMENTS[query.flagged]
    whose = {"board": leaderboard.text, "club_id": query.club}
    start = {"score": after[0], "player_id": after[1]}
    centre = {"around": query.around, "above": query.limit // 2}
    page = statements.after if query.around is None else statements.around
    found = conn.execute(page, {**whose, **start, **centre, "limit": query.limit + 1}).all()
    if not found:
        return [], conn.execute(statements.total, whose).scalar_one()
    ids = [place.player_id for place in found]
    rows = {
        row.player_id: LeaderboardRow._make(row[1:])
        for row in conn.execute(statements.rows, {**whose, "ids": ids})
    }
    return [Place(rank, id_, rows[id_]) for id_, rank, _ in found], found[0].total
