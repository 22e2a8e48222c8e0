"""Reading finished races' logs. The caller has checked the seal."""

from collections.abc import Sequence

import msgspec
from sqlalchemy import Connection

from rushdeck.features.races.store.event_log import read_events


def read_encoded_logs(conn: Connection, seat_ids: Sequence[int]) -> list[bytes]:
    """Each seat's events as JSON. Encoding here keeps that off the event loop on SQLite."""
    return [msgspec.json.encode(read_events(conn, seat_id)) for seat_id in seat_ids]
