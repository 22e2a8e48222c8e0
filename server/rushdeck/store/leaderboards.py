"""Reading leaderboards, a page at a time."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select, tuple_

from rushdeck.domain.boards import Board, Row, cards_and_time
from rushdeck.domain.cursors import Int64, Word, decode_cursor, encode_cursor
from rushdeck.domain.days import Period
from rushdeck.domain.identifiers import is_id
from rushdeck.protocol import (
    BoardQuery,
    DayResult,
    Entry,
    ErrorCode,
    Leaderboard,
    PeriodEntry,
    PeriodLeaderboard,
    Player,
    RatingEntry,
    RatingLeaderboard,
    Refusal,
)
from rushdeck.store import tallies
from rushdeck.store.results import daily_results
from rushdeck.store.tables.boards import board_rows
from rushdeck.store.tables.players import players

_ROW = board_rows.c
_PLACE = tuple_(_ROW.score, _ROW.player_id)
_ROWS = select(_ROW.player_id, *(_ROW[name] for name in Row._fields))


class _Placed(NamedTuple):
    rank: int
    player: Player
    row: Row


def game_board(conn: Connection, board: Board, query: BoardQuery) -> Leaderboard:
    """A board whose rows are single games: a day's, or the fastest wins."""
    page, cursor = _page(conn, board, query)
    entries = []
    for rank, player, row in page:
        foundation, time_ms = cards_and_time(row.score)
        entries.append(
            Entry(
                rank=rank,
                player=player,
                foundation=foundation,
                time_ms=time_ms,
                race_id=row.race_id or "",
                seat=row.seat or 0,
                flagged=row.flagged,
            )
        )
    return Leaderboard(entries, cursor, tallies.total(conn, board, query.flagged))


def period_board(
    conn: Connection, variant: str, period: Period, query: BoardQuery
) -> PeriodLeaderboard:
    board = Board.of_period(variant, period, query.bots)
    page, cursor = _page(conn, board, query)
    days: dict[str, list[DayResult]] = defaultdict(list)
    player_ids = [placed.player.id for placed in page]
    for game in daily_results(conn, player_ids, variant, period.first, period.last):
        if game.day and (query.flagged or not game.flagged):
            shown = DayResult(game.day, game.foundation, game.time_ms, game.race_id, game.flagged)
            days[game.player_id].append(shown)
    entries = []
    for rank, player, row in page:
        foundation, time_ms = cards_and_time(row.score)
        entries.append(
            PeriodEntry(
                rank=rank,
                player=player,
                foundation=foundation,
                time_ms=time_ms,
                flagged=row.flagged,
                days=days[player.id],
            )
        )
    total = tallies.total(conn, board, query.flagged)
    return PeriodLeaderboard(period.name, entries, cursor, total)


def rating_board(conn: Connection, board: Board, query: BoardQuery) -> RatingLeaderboard:
    page, cursor = _page(conn, board, query)
    entries = [
        RatingEntry(
            rank=rank,
            player=player,
            rating=-row.score,
            races=row.races or 0,
            race_id=row.race_id or "",
        )
        for rank, player, row in page
    ]
    return RatingLeaderboard(entries, cursor, tallies.total(conn, board, query.flagged))


def _page(conn: Connection, board: Board, query: BoardQuery) -> tuple[list[_Placed], str | None]:
    rows = _ROWS.where(*_shown(board, query.flagged))
    if query.around is not None and query.cursor is not None:
        raise Refusal(ErrorCode.BAD_REQUEST, "Give only one of around and cursor.")
    if query.around is not None:
        rows = rows.where(_start_around(conn, board, query, query.around) <= _PLACE)
    elif query.cursor is not None:
        rows = rows.where(decode_cursor(query.cursor, tuple[Int64, Word]) < _PLACE)
    found = conn.execute(rows.order_by(_ROW.score, _ROW.player_id).limit(query.limit + 1)).all()
    page = found[: query.limit]
    named = select(players.c.id, players.c.name, players.c.bot)
    named = named.where(players.c.id.in_([row.player_id for row in page]))
    by_id = {row.id: Player(*row) for row in conn.execute(named)}
    ranks = _ranks(conn, board, query.flagged, [row.score for row in page])
    placed = [_Placed(ranks[row.score], by_id[row.player_id], Row(*row[1:])) for row in page]
    more = len(found) > query.limit
    return placed, encode_cursor(page[-1].score, page[-1].player_id) if more else None


def _start_around(
    conn: Connection, board: Board, query: BoardQuery, player_id: str
) -> tuple[int, str]:
    """Where the page begins that has the player in its middle."""
    if not is_id(player_id):
        raise Refusal(ErrorCode.NOT_FOUND, "around: Give a player's id, not their name.")
    places = select(_ROW.score, _ROW.player_id).where(*_shown(board, query.flagged))
    own = conn.execute(places.where(_ROW.player_id == player_id)).first()
    if own is None:
        raise Refusal(ErrorCode.NOT_FOUND, "That player is not on this leaderboard.")
    above = places.where(tuple(own) > _PLACE).order_by(_ROW.score.desc(), _ROW.player_id.desc())
    score, first_id = [own, *conn.execute(above.limit(query.limit // 2))][-1]
    return score, first_id


def _ranks(conn: Connection, board: Board, flagged: bool, scores: Sequence[int]) -> dict[int, int]:
    """By score, for a page's scores in order."""
    ranks: dict[int, int] = {}
    skipped = 0
    for index, score in enumerate(scores):
        if score not in ranks:
            # The page may begin inside a tie, so only from its second score on is counting safe.
            if len(ranks) < 2:
                skipped = _count_better(conn, board, flagged, score) - index
            ranks[score] = skipped + index + 1
    return ranks


def _count_better(conn: Connection, board: Board, flagged: bool, score: int) -> int:
    band = board.band_of(score)
    in_band = select(func.count()).where(
        *_shown(board, flagged), _ROW.score >= band, _ROW.score < score
    )
    return tallies.total(conn, board, flagged, band) + conn.execute(in_band).scalar_one()


def _shown(board: Board, flagged: bool) -> tuple[ColumnElement[bool], ...]:
    return _ROW.board == board.key, ~_ROW.stand_in if flagged else ~_ROW.flagged
