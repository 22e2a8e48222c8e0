"""Reading leaderboards, a page at a time."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, bindparam, func, select, tuple_

from rushdeck.features.deals.store import dailies_beside
from rushdeck.features.leaderboards.model.scores import (
    LeaderboardKey,
    LeaderboardRow,
    cards_and_time,
)
from rushdeck.features.leaderboards.store import rank_counts
from rushdeck.features.leaderboards.store.club_places import Place, club_places
from rushdeck.features.leaderboards.store.results import daily_results, sealed_among
from rushdeck.features.leaderboards.tables import leaderboard_rows
from rushdeck.features.players.tables import SHOWN_NAME, players
from rushdeck.features.races.tables import races
from rushdeck.infra.common.cursors import Int64, Word, decode_cursor, encode_cursor
from rushdeck.infra.common.days import Period, month_of, week_of
from rushdeck.infra.common.identifiers import is_id
from rushdeck.infra.db.schema import Key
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

_ROW = leaderboard_rows.c
_PLACE = tuple_(_ROW.score, _ROW.player_id)
_GIVEN_PLACE = tuple_(bindparam("score", type_=BigInteger), bindparam("player_id", type_=Key))
_TOP = (-(2**62), "")
_PLAYERS = select(players.c.id, SHOWN_NAME, players.c.bot).where(players.c.id.in_(bindparam("ids")))
_OUTAGES = select(races.c.id).where(races.c.id.in_(bindparam("ids")), races.c.outage)


class _Statements:
    """Built once, since building one takes longer than running it."""

    def __init__(self, flagged: bool) -> None:
        shown = _ROW.board == bindparam("board"), ~(_ROW.stand_in if flagged else _ROW.flagged)
        rows = select(_ROW.player_id, *(_ROW[name] for name in LeaderboardRow._fields)).where(
            *shown
        )
        in_order = rows.order_by(_ROW.score, _ROW.player_id).limit(bindparam("limit"))
        places = select(_ROW.score, _ROW.player_id).where(*shown)
        self.rows_from = in_order.where(_PLACE >= _GIVEN_PLACE)
        self.rows_after = in_order.where(_PLACE > _GIVEN_PLACE)
        # Select the whole row, or SQLite would scan the covering index of the order.
        self.row_of = rows.where(_ROW.player_id == bindparam("player_id"))
        self.places_above = (
            places.where(_PLACE < _GIVEN_PLACE)
            .order_by(_ROW.score.desc(), _ROW.player_id.desc())
            .limit(bindparam("limit"))
        )
        self.top_places = (
            places.add_columns(_ROW.flagged, rank_counts.total_of_board(flagged).label("total"))
            .order_by(_ROW.score, _ROW.player_id)
            .where(_ROW.score > _TOP[0])
            .limit(bindparam("limit"))
        )
        self.tied_above = select(func.count()).where(
            *shown, _ROW.score == bindparam("score"), _ROW.player_id < bindparam("player_id")
        )
        self.better_in_band = select(func.count()).where(
            *shown, _ROW.score >= bindparam("band"), _ROW.score < bindparam("score")
        )


_STATEMENTS = {flagged: _Statements(flagged) for flagged in (True, False)}
"""By whether flagged results are shown."""


class _Ranked(NamedTuple):
    rank: int
    player: Player
    row: LeaderboardRow


def game_page(conn: Connection, leaderboard: LeaderboardKey, query: BoardQuery) -> Leaderboard:
    """A page of a leaderboard whose rows are single games: a day's, or the fastest wins."""
    page, cursor, total = _page(conn, leaderboard, query)
    race_ids = [ranked.row.race_id for ranked in page]
    outages, sealed = set(conn.scalars(_OUTAGES, {"ids": race_ids})), sealed_among(conn, race_ids)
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
                outage=row.race_id in outages,
                sealed=row.race_id in sealed,
            )
        )
    return Leaderboard(entries, cursor, total)


def top_places(
    conn: Connection, leaderboard: LeaderboardKey, query: BoardQuery
) -> tuple[Sequence[object], int]:
    """What the ranks and the cursor of a first page depend on, and the total."""
    wanted = {"board": leaderboard.text, "limit": query.limit + 1}
    rows = conn.execute(_STATEMENTS[query.flagged].top_places, wanted).all()
    return [row[:-1] for row in rows], rows[0].total if rows else 0


def period_page(
    conn: Connection, variant: str, period: Period, today: date, query: BoardQuery
) -> PeriodLeaderboard:
    leaderboard = LeaderboardKey.of_period(variant, period, query.bots)
    page, cursor, total = _page(conn, leaderboard, query)
    days: dict[str, list[DayResult]] = defaultdict(list)
    player_ids = [ranked.player.id for ranked in page]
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
    period_of = week_of if period.kind == "week" else month_of
    beside = dailies_beside(conn, variant, period.first, period.last, today)
    earlier, later = (period_of(day).name if day else None for day in beside)
    return PeriodLeaderboard(period.name, entries, cursor, total, earlier, later)


def rating_page(
    conn: Connection, leaderboard: LeaderboardKey, query: BoardQuery
) -> RatingLeaderboard:
    page, cursor, total = _page(conn, leaderboard, query)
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
    return RatingLeaderboard(entries, cursor, total)


def _page(
    conn: Connection, leaderboard: LeaderboardKey, query: BoardQuery
) -> tuple[list[_Ranked], str | None, int]:
    """The page, the cursor of the next, and the total."""
    if query.around is not None and query.cursor is not None:
        raise Refusal(ErrorCode.BAD_REQUEST, "Give only one of around and cursor.")
    if query.around is not None and not is_id(query.around):
        raise Refusal(ErrorCode.NOT_FOUND, "around: Give a player's id, not their name.")
    after = _TOP if query.cursor is None else decode_cursor(query.cursor, tuple[Int64, Word])
    find_places = _places if query.club is None else club_places
    found, total = find_places(conn, leaderboard, query, after)
    if query.around is not None and not found:
        raise Refusal(ErrorCode.NOT_FOUND, "That player is not on this leaderboard.")
    page = found[: query.limit]
    named = conn.execute(_PLAYERS, {"ids": [place.player_id for place in page]}).all()
    by_id = {row.id: Player(*row) for row in named}
    ranked = [_Ranked(rank, by_id[player_id], row) for rank, player_id, row in page]
    more = len(found) > query.limit
    return ranked, encode_cursor(page[-1].row.score, page[-1].player_id) if more else None, total


def _places(
    conn: Connection, leaderboard: LeaderboardKey, query: BoardQuery, after: tuple[int, str]
) -> tuple[list[Place], int]:
    """As `club_places`, among all players."""
    statements, total = (
        _STATEMENTS[query.flagged],
        rank_counts.total(conn, leaderboard, query.flagged),
    )
    if query.around is None:
        rows, start = statements.rows_after, after
    elif first := _start_around(conn, leaderboard, query):
        rows, start = statements.rows_from, first
    else:
        return [], total
    wanted = {"score": start[0], "player_id": start[1], "limit": query.limit + 1}
    found = conn.execute(rows, {"board": leaderboard.text, **wanted}).all()
    if not found:
        return [], total
    better = tied_above = 0
    if start != _TOP:
        better = _count_better(conn, leaderboard, query.flagged, found[0].score)
        top = {"board": leaderboard.text, "score": found[0].score, "player_id": found[0].player_id}
        if found[0].score != found[-1].score:
            tied_above = conn.execute(statements.tied_above, top).scalar_one()
    ranks = _ranks([row.score for row in found], better, tied_above)
    return [
        Place(ranks[row.score], row.player_id, LeaderboardRow(*row[1:])) for row in found
    ], total


def _start_around(
    conn: Connection, leaderboard: LeaderboardKey, query: BoardQuery
) -> tuple[int, str] | None:
    """Where the page begins that has the player in its middle."""
    statements = _STATEMENTS[query.flagged]
    whose = {"board": leaderboard.text, "player_id": query.around}
    own = conn.execute(statements.row_of, whose).first()
    if own is None:
        return None
    wanted = {**whose, "score": own.score, "limit": query.limit // 2}
    first = [own, *conn.execute(statements.places_above, wanted).all()][-1]
    return first.score, first.player_id


def _ranks(scores: Sequence[int], better: int, tied_above: int) -> dict[int, int]:
    """The rank of each of a page's scores, given the rows above it that beat or equal its first."""
    ranks = {scores[0]: better + 1}
    for place, score in enumerate(scores, better + tied_above + 1):
        ranks.setdefault(score, place)
    return ranks


def _count_better(conn: Connection, leaderboard: LeaderboardKey, flagged: bool, score: int) -> int:
    band, below = rank_counts.counted_below(conn, leaderboard, flagged, score)
    wanted = {"board": leaderboard.text, "band": band, "score": score}
    in_band: int = conn.execute(_STATEMENTS[flagged].better_in_band, wanted).scalar_one()
    return below + in_band
