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
from rushdeck.protocol import Evidence, EvidencePage, OtherGame, PageQuery, Player, Signal

MAX_EXPORTED = 200

_FINDINGS = msgspec.json.Decoder(list[Finding])
_HAS_SIGNALS = evidence.c.signals.is_not(None)
# Only a finished race has evidence, so a deal of its own is unsealed.
_IS_UNSEALED = func.coalesce(
    daily_deals.table.c.unsealed, tournament_deals.table.c.unsealed, true()
)
# One who is banned for good needs no verdict. Lifting the ban brings their cases back.
_IS_WAITING = (evidence.c.status == "open") & (
    players.c.banned_at.is_(None) | players.c.ban_ends_at.is_not(None)
)
_GAMES = select(seats.c.race_id, seats.c.number, players.c.id, players.c.bot).add_columns(
    SHOWN_NAME, players.c.name.label("real_name")
)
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
    chosen = _ENTRIES.where(evidence.c.status == "reviewed" if reviewed else _IS_WAITING)
    return _page(conn, chosen, query, for_moderator=True)


def count_open(conn: Connection) -> int:
    waiting = select(func.count()).join_from(evidence, players).where(_IS_WAITING)
    return conn.execute(waiting).scalar_one()


def evidence_of_player(conn: Connection, player_id: str, query: PageQuery) -> EvidencePage:
    """For a moderator: open and reviewed alike."""
    if not is_id(player_id):
        return EvidencePage([], None)
    theirs = _ENTRIES.where(evidence.c.player_id == player_id, _HAS_SIGNALS)
    return _page(conn, theirs, query, for_moderator=True)


def evidence_for_organiser(conn: Connection, tournament_id: str, query: PageQuery) -> EvidencePage:
    """Of the rounds that are over, and without the links between networks."""
    closed = _ENTRIES.where(evidence.c.tournament_id == tournament_id, _IS_UNSEALED)
    page = _page(conn, closed, query, for_moderator=False)
    for entry in page.entries:
        entry.signals = [signal for signal in entry.signals if is_for_organisers(signal.code)]
    return page


def evidence_for_player(conn: Connection, player_id: str) -> list[Evidence]:
    """For their own export: of unsealed deals, and without the other players that it names."""
    theirs = _ENTRIES.where(evidence.c.player_id == player_id, _HAS_SIGNALS, _IS_UNSEALED)
    entries = _page(conn, theirs, PageQuery(limit=MAX_EXPORTED), for_moderator=False).entries
    for entry in entries:
        for signal in entry.signals:
            signal.other = None
    return entries


def evidence_of_seat(
    conn: Connection, race_id: str, number: int, *, has_seen_replay: bool = False
) -> Evidence | None:
    """For a moderator. A sealed game's moves need its replay, and the solver's stay hidden."""
    if not is_id(race_id):
        return None
    one = _ENTRIES.where(seats.c.race_id == race_id, seats.c.number == number, _HAS_SIGNALS)
    rows = conn.execute(one).all()
    entries = _entries(conn, rows, for_moderator=True, has_seen_replay=has_seen_replay)
    return entries[0] if entries else None


def mark_reviewed(conn: Connection, race_id: str, number: int) -> bool:
    """Return whether the result had open evidence."""
    seat_id = select(seats.c.id).filter_by(race_id=race_id, number=number).scalar_subquery()
    marking = update(evidence).filter_by(seat_id=seat_id, status="open")
    return bool(conn.execute(marking.values(status="reviewed")).rowcount)


def _page(
    conn: Connection, chosen: Select[*tuple[Any, ...]], query: PageQuery, *, for_moderator: bool
) -> EvidencePage:
    place = evidence.c.ended_at, evidence.c.seat_id
    if query.cursor is not None:
        chosen = chosen.where(tuple_(*place) < decode_cursor(query.cursor, tuple[Int64, Int64]))
    latest_first = chosen.order_by(*(column.desc() for column in place))
    rows = conn.execute(latest_first.limit(query.limit + 1)).all()
    more = len(rows) > query.limit
    cursor = encode_cursor(rows[-2].ended_at, rows[-2].seat_id) if more else None
    return EvidencePage(_entries(conn, rows[: query.limit], for_moderator=for_moderator), cursor)


def _entries(
    conn: Connection,
    rows: Sequence[Row[Any]],
    *,
    for_moderator: bool,
    has_seen_replay: bool = False,
) -> list[Evidence]:
    def player(row: Row[Any]) -> Player:
        return Player(row.id, row.real_name if for_moderator else row.name, row.bot)

    found = [_FINDINGS.decode(row.signals) for row in rows]
    other_ids = {finding.other_seat_id for findings in found for finding in findings} - {None}
    other_games = _GAMES.add_columns(seats.c.id.label("seat_id")).join_from(seats, players)
    others = {
        row.seat_id: OtherGame(row.race_id, row.number, player(row))
        for row in conn.execute(other_games.where(seats.c.id.in_(other_ids)))
    }

    def signal(finding: Finding, unsealed: bool) -> Signal:
        # Which moves placed cards says something about the deal.
        shows_moves = unsealed or (has_seen_replay and finding.code != Code.SOLVER_LINE)
        moves = finding.moves if shows_moves else []
        return Signal(finding.code, finding.message, moves, others.get(finding.other_seat_id))

    return [
        Evidence(
            race_id=row.race_id,
            seat=row.number,
            player=player(row),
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
