"""Reading evidence, and marking it as reviewed. The caller checks who is asking."""

from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, Select, func, select, true, tuple_, update

from rushdeck.features.fairplay.model.findings import Code, Finding, is_for_organisers
from rushdeck.features.fairplay.tables import evidence
from rushdeck.features.players.tables import SHOWN_NAME, players
from rushdeck.features.races.store.shared_deals import daily_deals, tournament_deals
from rushdeck.features.races.tables import races, seats
from rushdeck.infra.common.cursors import Int64, decode_cursor, encode_cursor
from rushdeck.infra.common.identifiers import is_id
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import (
    ErrorCode,
    Evidence,
    EvidencePage,
    OtherGame,
    PageQuery,
    Player,
    Refusal,
    Signal,
)

MAX_EXPORTED = 200

_FINDINGS = msgspec.json.Decoder(list[Finding])
_HAS_SIGNALS = evidence.c.signals.is_not(None)
# Only a finished race has evidence, so a deal of its own is unsealed.
_IS_UNSEALED = func.coalesce(
    daily_deals.table.c.unsealed, tournament_deals.table.c.unsealed, true()
)
_GAMES = select(seats.c.race_id, seats.c.number, players.c.id, SHOWN_NAME, players.c.bot)
_ENTRIES = (
    _GAMES.add_columns(seats.c.foundation, seats.c.time_ms, seats.c.struck)
    .add_columns(races.c.variant, races.c.round, _IS_UNSEALED.label("unsealed"))
    .add_columns(evidence.c.seat_id, evidence.c.ended_at, evidence.c.status, evidence.c.signals)
    .select_from(evidence)
    .join(seats, seats.c.id == evidence.c.seat_id)
    .join(players, players.c.id == evidence.c.player_id)
    .join(races, races.c.id == seats.c.race_id)
    .outerjoin(daily_deals.table, daily_deals.is_played_by_race)
    .outerjoin(tournament_deals.table, tournament_deals.is_played_by_race)
)


def evidence_page(conn: Connection, query: PageQuery, *, reviewed: bool = False) -> EvidencePage:
    """The entries that wait for a moderator, or else those that one has reviewed."""
    return _page(conn, _ENTRIES.where(evidence.c.status == _status(reviewed)), query)


def count_open(conn: Connection) -> int:
    return conn.execute(select(func.count()).where(evidence.c.status == "open")).scalar_one()


def evidence_of_player(conn: Connection, player_id: str, query: PageQuery) -> EvidencePage:
    """Open and reviewed alike."""
    if not is_id(player_id):
        return EvidencePage([], None)
    return _page(conn, _ENTRIES.where(evidence.c.player_id == player_id, _HAS_SIGNALS), query)


def evidence_for_organiser(conn: Connection, tournament_id: str, query: PageQuery) -> EvidencePage:
    """Of the rounds that are over, and without the links between networks."""
    page = _page(
        conn, _ENTRIES.where(evidence.c.tournament_id == tournament_id, _IS_UNSEALED), query
    )
    for entry in page.entries:
        entry.signals = [signal for signal in entry.signals if is_for_organisers(signal.code)]
    return page


def evidence_for_player(conn: Connection, player_id: str) -> list[Evidence]:
    """For their own export: of unsealed deals, and without the other players that it names."""
    theirs = _ENTRIES.where(evidence.c.player_id == player_id, _HAS_SIGNALS, _IS_UNSEALED)
    entries = _page(conn, theirs, PageQuery(limit=MAX_EXPORTED)).entries
    for entry in entries:
        for signal in entry.signals:
            signal.other = None
    return entries


def evidence_of_seat(
    conn: Connection, race_id: str, number: int, *, has_seen_replay: bool = False
) -> Evidence | None:
    """One who has been shown a sealed game's replay also gets its moves, but for the solver's."""
    if not is_id(race_id):
        return None
    one = _ENTRIES.where(seats.c.race_id == race_id, seats.c.number == number, _HAS_SIGNALS)
    return next(iter(_entries(conn, conn.execute(one).all(), has_seen_replay)), None)


def set_reviewed(conn: Connection, race_id: str, number: int, reviewed: bool) -> bool:
    """Mark a result's evidence as reviewed, or as open again. Return whether that changed it."""
    if evidence_of_seat(conn, race_id, number) is None:
        raise Refusal(ErrorCode.NOT_FOUND, "There is no evidence about that result.")
    seat_id = select(seats.c.id).filter_by(race_id=race_id, number=number).scalar_subquery()
    marking = update(evidence).where(
        evidence.c.seat_id == seat_id, evidence.c.status == _status(not reviewed)
    )
    return bool(conn.execute(marking.values(status=_status(reviewed))).rowcount)


def _status(reviewed: bool) -> str:
    return "reviewed" if reviewed else "open"


def _page(conn: Connection, chosen: Select[*tuple[Any, ...]], query: PageQuery) -> EvidencePage:
    place = evidence.c.ended_at, evidence.c.seat_id
    if query.cursor is not None:
        chosen = chosen.where(tuple_(*place) < decode_cursor(query.cursor, tuple[Int64, Int64]))
    latest_first = chosen.order_by(*(column.desc() for column in place))
    rows = conn.execute(latest_first.limit(query.limit + 1)).all()
    more = len(rows) > query.limit
    cursor = encode_cursor(rows[-2].ended_at, rows[-2].seat_id) if more else None
    return EvidencePage(_entries(conn, rows[: query.limit]), cursor)


def _entries(
    conn: Connection, rows: Sequence[Row[Any]], has_seen_replay: bool = False
) -> list[Evidence]:
    found = [_FINDINGS.decode(row.signals) for row in rows]
    others = _games(conn, {finding.other_seat_id for findings in found for finding in findings})

    def signal(finding: Finding, unsealed: bool) -> Signal:
        # Which moves placed cards says something about the deal.
        shows_moves = unsealed or (has_seen_replay and finding.code != Code.SOLVER_LINE)
        moves = finding.moves if shows_moves else []
        return Signal(finding.code, finding.message, moves, others.get(finding.other_seat_id))

    return [
        Evidence(
            race_id=row.race_id,
            seat=row.number,
            player=Player(row.id, row.name, row.bot),
            signals=[signal(finding, row.unsealed) for finding in findings],
            variant=row.variant,
            round=row.round,
            foundation=row.foundation,
            time_ms=row.time_ms,
            ended_at=to_datetime(row.ended_at),
            sealed=not row.unsealed,
            struck=row.struck,
            reviewed=row.status == "reviewed",
        )
        for row, findings in zip(rows, found, strict=True)
    ]


def _games(conn: Connection, seat_ids: set[int | None]) -> dict[int | None, OtherGame]:
    games = _GAMES.add_columns(seats.c.id.label("seat_id")).join_from(seats, players)
    return {
        row.seat_id: OtherGame(row.race_id, row.number, Player(row.id, row.name, row.bot))
        for row in conn.execute(games.where(seats.c.id.in_(seat_ids - {None})))
    }
