"""Flagging results that no person could have played."""

from sqlalchemy import Connection

from rushdeck.features.fairplay.model import pace
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.features.races.store.event_log import read_events


def flag_inhuman_pace(conn: Connection, race: Race, seat: Seat) -> None:
    """An end step: flag a player's game if it was played too fast."""
    if seat.kind == "player" and pace.could_be_inhuman(seat.n, seat.time_ms):
        seat.flagged = pace.is_inhuman(read_events(conn, seat.id), seat.time_ms)
