"""Flagging results that no person could have played."""

from sqlalchemy import Connection, bindparam, func, select

from rushdeck.features.fairplay.model import pace
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.features.races.tables import events

_CARD_MOVES = (
    events.c.seat_id == bindparam("seat_id"),
    events.c.at_ms <= bindparam("time_ms"),
    events.c.move.contains(">"),
)
_LAST_BUILD = select(func.max(events.c.n)).where(*_CARD_MOVES, ~events.c.move.endswith(">f"))
_COUNTED_MOVES = select(func.count()).where(
    *_CARD_MOVES, events.c.n <= _LAST_BUILD.correlate(None).scalar_subquery()
)
"""As `pace.counted_moves`. An end step may run on the event loop, so it loads no log."""


def flag_inhuman_pace(conn: Connection, race: Race, seat: Seat) -> None:
    """An end step: flag a player's game if it was played too fast."""
    if seat.kind == "player" and pace.could_be_inhuman(seat.n, seat.time_ms):
        counted = conn.execute(_COUNTED_MOVES, {"seat_id": seat.id, "time_ms": seat.time_ms})
        seat.flagged = pace.could_be_inhuman(counted.scalar_one(), seat.time_ms)
