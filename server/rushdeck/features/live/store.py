"""Appending a batch of moves to the log, in one transaction.

Every move passes through here, so the statements are written out for each database.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, or_, select, update

from rushdeck.features.races.model.race import SeatEvent
from rushdeck.features.races.store.read import RaceEdited
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.races.tables import races, seats
from rushdeck.infra.db.database import Database, notify
from rushdeck.infra.db.sqlite import driver_connection


class SeatMoves(NamedTuple):
    """One seat's next moves, which are stored whole or not at all."""

    race_id: str
    seat_id: int
    events: list[SeatEvent]
    time_ms: int

    @property
    def ends_game(self) -> bool:
        return self.events[-1].status != "playing"


_SQLITE_ADVANCE = """
    UPDATE seats SET n = ?, at_ms = ?, foundation = ?, status = ?, time_ms = ?
    WHERE id = ? AND n = ? AND status = 'playing'
"""
_SQLITE_INSERT = "INSERT INTO events (seat_id, n, at_ms, foundation, move) VALUES (?, ?, ?, ?, ?)"

# Seats are locked in id order, as `RaceEditor` does. `IS TRUE` keeps the planner, which cannot know
# the arrays' lengths, from comparing every event with every seat.
_POSTGRESQL_APPEND = """
    WITH fitting AS MATERIALIZED (
        SELECT run.*
        FROM unnest($1::int[], $2::int[], $3::int[], $4::text[], $5::int[], $6::bigint[], $7::int[])
            AS run(n, at_ms, foundation, status, time_ms, id, expected_n)
        JOIN seats ON seats.id = run.id AND seats.n = run.expected_n AND seats.status = 'playing'
        ORDER BY run.id FOR NO KEY UPDATE OF seats
    ), advanced AS (
        UPDATE seats
        SET n = run.n, at_ms = run.at_ms, foundation = run.foundation, status = run.status,
            time_ms = run.time_ms
        FROM fitting AS run WHERE seats.id = run.id
        RETURNING seats.id
    )
    INSERT INTO events (seat_id, n, at_ms, foundation, move)
    SELECT * FROM unnest($8::bigint[], $9::int[], $10::int[], $11::smallint[], $12::text[])
        AS event(seat_id, n, at_ms, foundation, move)
    WHERE (seat_id IN (SELECT id FROM advanced)) IS TRUE
    RETURNING seat_id
"""


async def append(
    db: Database, editor: RaceEditor, batch: Sequence[SeatMoves], now: int
) -> set[int]:
    """Commit `append_moves`, ahead of all other writes."""
    write = db.write_first if any(moves.ends_game for moves in batch) else db.write_one_statement
    return await write(append_moves, editor, batch, now)


def append_moves(
    conn: Connection, editor: RaceEditor, batch: Sequence[SeatMoves], now: int
) -> set[int]:
    """Store the moves that still fit their seats, and return those seats' ids.

    Moves fit if their seat is playing at the `n` just before them. That one test settles a
    duplicate, a second device, a second process and a move that meets the deadline.
    """
    ending = [moves for moves in batch if moves.ends_game]
    if conn.dialect.name == "sqlite":
        stored = _append_on_sqlite(conn, batch)
    else:
        if ending:
            _lock_in_order(conn, {moves.race_id for moves in ending}, batch)
        stored = _append_on_postgresql(conn, batch)
    ended: dict[str, set[int]] = defaultdict(set)
    for moves in ending:
        if moves.seat_id in stored:
            ended[moves.race_id].add(moves.seat_id)
    for race_id, seat_ids in ended.items():
        with editor.editing(conn, race_id, now, ended_by_moves=frozenset(seat_ids)):
            pass
    return stored


def _append_on_sqlite(conn: Connection, batch: Sequence[SeatMoves]) -> set[int]:
    cursor = driver_connection(conn).cursor()
    fitting = [
        moves for moves in batch if cursor.execute(_SQLITE_ADVANCE, _seat_row(moves)).rowcount
    ]
    cursor.executemany(_SQLITE_INSERT, _event_rows(fitting))
    return {moves.seat_id for moves in fitting}


def _append_on_postgresql(conn: Connection, batch: Sequence[SeatMoves]) -> set[int]:
    columns = (*zip(*map(_seat_row, batch), strict=True), *zip(*_event_rows(batch), strict=True))
    return set(conn.exec_driver_sql(_POSTGRESQL_APPEND, [columns]).scalars())


def _lock_in_order(conn: Connection, race_ids: set[str], batch: Sequence[SeatMoves]) -> None:
    """Ending a seat edits its race, which locks the race and then all of its seats."""
    whole = select(races.c.id).where(races.c.id.in_(race_ids)).order_by(races.c.id)
    conn.execute(whole.with_for_update(key_share=True))
    touched = or_(seats.c.id.in_([moves.seat_id for moves in batch]), seats.c.race_id.in_(race_ids))
    rows = select(seats.c.id).where(touched).order_by(seats.c.id)
    conn.execute(rows.with_for_update(key_share=True))


def _seat_row(moves: SeatMoves) -> tuple[int, int, int, str, int, int, int]:
    _, n, at_ms, _, foundation, status = moves.events[-1]
    return n, at_ms, foundation, status, moves.time_ms, moves.seat_id, n - len(moves.events)


def _event_rows(batch: Sequence[SeatMoves]) -> list[tuple[int, int, int, int, str]]:
    return [
        (moves.seat_id, n, at_ms, foundation, move)
        for moves in batch
        for _, n, at_ms, move, foundation, _ in moves.events
    ]


def take_over_seat(conn: Connection, race_id: str, seat_id: int) -> int:
    """Number a new socket for the seat. Every process closes its sockets with lower numbers."""
    increment = update(seats).where(seats.c.id == seat_id)
    increment = increment.values(socket_number=seats.c.socket_number + 1)
    notify(conn, RaceEdited(race_id))
    return conn.scalar(increment.returning(seats.c.socket_number)) or 0


def note_board_sent(conn: Connection, seat_id: int) -> None:
    conn.execute(update(seats).where(seats.c.id == seat_id).values(awaits_board=False))
