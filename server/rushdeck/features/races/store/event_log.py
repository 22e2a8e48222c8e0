"""Reading the event log."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from rushdeck.features.races.model.game import RESIGN, TIMEOUT
from rushdeck.features.races.model.race import Race, Seat, SeatEvent, not_seated
from rushdeck.features.races.store.read import load_race
from rushdeck.features.races.tables import events, races, seats
from rushdeck.protocol import MAX_EVENTS, Event, SeatStatus


class SeatLog(NamedTuple):
    """A seat's row, as much of its race as play needs, and the end of its log."""

    n: int
    race_id: str
    number: int
    status: SeatStatus
    awaits_board: bool
    outage: bool
    variant: str
    seed: str
    starts_at: int | None
    ends_at: int | None
    """Both in steady time."""
    events: list[Event]

    @property
    def is_void(self) -> bool:
        """As `Race.is_void`, for one seat."""
        return self.outage and self.awaits_board and self.status == "timed_out" and self.n == 1


_SEAT = (
    select(seats.c.n, seats.c.race_id, seats.c.number, seats.c.status, seats.c.awaits_board)
    .add_columns(races.c.outage, races.c.variant, races.c.seed)
    .add_columns(*(at + races.c.clock_shift_ms for at in (races.c.starts_at, races.c.ends_at)))
    .join_from(seats, races)
    .where(seats.c.id == bindparam("seat_id"))
)
_EVENTS = (
    select(events.c.n, events.c.at_ms, events.c.move)
    .where(events.c.seat_id == bindparam("seat_id"), events.c.n > bindparam("after"))
    .order_by(events.c.n)
)
_EVENTS_UP_TO = _EVENTS.where(events.c.n <= bindparam("last"))
_EVENTS_WITH_PROGRESS = _EVENTS.add_columns(events.c.foundation)
_LENGTH = select(seats.c.n).where(seats.c.id == bindparam("seat_id"))


def log_length(conn: Connection, seat_id: int) -> int:
    return conn.scalar(_LENGTH, {"seat_id": seat_id}) or 0


def read_events(
    conn: Connection, seat_id: int, after: int = 0, last: int = MAX_EVENTS
) -> list[Event]:
    rows = conn.execute(_EVENTS_UP_TO, {"seat_id": seat_id, "after": after, "last": last}).all()
    return [Event(*row) for row in rows]


class Span(NamedTuple):
    seat_id: int
    after: int
    last: int


def read_spans(conn: Connection, spans: Sequence[Span]) -> list[list[Event]]:
    return [read_events(conn, *span) for span in spans]


def read_logs(conn: Connection, race: Race) -> dict[int, list[Event]]:
    """Every seat's events, by seat number."""
    return {seat.number: read_events(conn, seat.id) for seat in race.seats}


def read_seat(conn: Connection, seat_id: int, after: int) -> SeatLog:
    row = conn.execute(_SEAT, {"seat_id": seat_id}).first()
    if row is None:
        raise not_seated()
    return SeatLog._make([*row, read_events(conn, seat_id, after) if row.n > after else []])


def _ending_of(seat: Seat) -> str | None:
    """Its last event, if its row shows that to be no move. A whole table may end at once."""
    if seat.status == "resigned":
        return RESIGN
    return TIMEOUT if seat.status == "timed_out" and seat.n < MAX_EVENTS else None


def read_new_events(
    conn: Connection, race_id: str, known: Mapping[int, int]
) -> tuple[Race, list[SeatEvent]]:
    """The race, and the events beyond `known`, which has each seat number's last `n`."""
    race = load_race(conn, race_id)
    new: list[SeatEvent] = []
    for seat in race.seats:
        after = known.get(seat.number, 0)
        if seat.n == after + 1 and (ending := _ending_of(seat)):
            new.append(
                SeatEvent(seat.number, seat.n, seat.at_ms, ending, seat.foundation, seat.status)
            )
        elif seat.n > after:
            rows = conn.execute(_EVENTS_WITH_PROGRESS, {"seat_id": seat.id, "after": after})
            for n, at_ms, move, foundation in rows.all():
                status = seat.status if n == seat.n else "playing"
                new.append(SeatEvent(seat.number, n, at_ms, move, foundation, status))
    return race, new
