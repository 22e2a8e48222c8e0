"""Appending moves to the log.

Every move passes through here, so the statements are written out for each database.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select, update

from rushdeck.features.races.model.race import SeatEvent
from rushdeck.features.races.store.read import RaceEdited
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.races.tables import races, seats
from rushdeck.infra.db.database import notify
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


_LOCK_RACE = (
    select(races.c.id).where(races.c.id == bindparam("race_id")).with_for_update(key_share=True)
)
_LOCK_SEATS = (
    select(seats.c.id)
    .where(seats.c.race_id == bindparam("race_id"))
    .order_by(seats.c.id)
    .with_for_update(key_share=True)
)
_BOARD_SENT = update(seats).where(seats.c.id == bindparam("seat_id")).values(awaits_board=False)
_SQLITE_ADVANCE = """
    UPDATE seats SET n = ?, at_ms = ?, foundation = ?, time_ms = ?
    WHERE id = ? AND n = ? AND status = 'playing'
"""
# Apart, since SQLite rewrites an index whose column is assigned, even with the same value.
_SQLITE_END = "UPDATE seats SET status = ? WHERE id = ?"
_SQLITE_INSERT = "INSERT INTO events (seat_id, n, at_ms, foundation, move) VALUES (?, ?, ?, ?, ?)"

# `IS TRUE` keeps the planner, which cannot know the arrays' lengths, from comparing every event
# with every seat.
_POSTGRESQL_APPEND = """
    WITH fitting AS MATERIALIZED (
        SELECT run.*
        FROM unnest($1::int[], $2::int[], $3::int[], $4::int[], $5::bigint[], $6::int[], $7::text[])
            AS run(n, at_ms, foundation, time_ms, id, expected_n, status)
        JOIN seats ON seats.id = run.id AND seats.n = run.expected_n AND seats.status = 'playing'
        FOR NO KEY UPDATE OF seats SKIP LOCKED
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


def append_moves(conn: Connection, batch: Sequence[SeatMoves]) -> set[int]:
    """Store the moves that still fit their seats, and return those seats' ids.

    Moves fit if their seat is playing at the `n` just before them. That one test settles a
    duplicate, a second device, a second process and a move that meets the deadline. It waits for
    no lock, and leaves out any seat that another transaction holds.
    """
    if conn.dialect.name == "sqlite":
        return _append_on_sqlite(conn, batch)
    return _append_on_postgresql(conn, batch)


def append_to_race(
    conn: Connection, editor: RaceEditor, batch: Sequence[SeatMoves], clock: Callable[[], int]
) -> set[int]:
    """As `append_moves`, for one race, under its locks. Only this may store a game's last move."""
    race_id = batch[0].race_id
    if conn.dialect.name == "postgresql":
        conn.execute(_LOCK_RACE, {"race_id": race_id})
        conn.execute(_LOCK_SEATS, {"race_id": race_id})
    stored = append_moves(conn, batch)
    if ended := frozenset(m.seat_id for m in batch if m.ends_game and m.seat_id in stored):
        with editor.editing(conn, race_id, clock(), ended_by_moves=ended):
            pass
    return stored


def _append_on_sqlite(conn: Connection, batch: Sequence[SeatMoves]) -> set[int]:
    cursor = driver_connection(conn).cursor()
    fitting = [
        moves for moves in batch if cursor.execute(_SQLITE_ADVANCE, _seat_row(moves)).rowcount
    ]
    cursor.executemany(_SQLITE_INSERT, _event_rows(fitting))
    for moves in fitting:
        if moves.ends_game:
            cursor.execute(_SQLITE_END, (moves.events[-1].status, moves.seat_id))
    return {moves.seat_id for moves in fitting}


def _append_on_postgresql(conn: Connection, batch: Sequence[SeatMoves]) -> set[int]:
    seat_rows = [(*_seat_row(moves), moves.events[-1].status) for moves in batch]
    columns = (*zip(*seat_rows, strict=True), *zip(*_event_rows(batch), strict=True))
    return set(conn.exec_driver_sql(_POSTGRESQL_APPEND, [columns]).scalars())


def _seat_row(moves: SeatMoves) -> tuple[int, int, int, int, int, int]:
    _, n, at_ms, _, foundation, _ = moves.events[-1]
    return n, at_ms, foundation, moves.time_ms, moves.seat_id, n - len(moves.events)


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


def note_board_sent(conn: Connection, race_id: str, seat_id: int) -> None:
    notify(conn, RaceEdited(race_id))  # Read-only sockets may now be sent the board too.
    conn.execute(_BOARD_SENT, {"seat_id": seat_id})
