"""Reading finished races for replay. The seal is checked before any log is read."""

from sqlalchemy import Connection

from rushdeck.features.races.model import seal, views
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.store.event_log import read_events, read_logs
from rushdeck.features.races.store.read import load_race
from rushdeck.protocol import ErrorCode, Event, Refusal, Replay


def read_replay(conn: Connection, race_id: str, viewer: str | None) -> Replay:
    race = load_race(conn, race_id)
    seal.require_replayable(race, viewer)
    return views.replay(race, viewer, read_logs(conn, race))


def read_seat_replay(
    conn: Connection, race_id: str, viewer: str | None, number: int
) -> tuple[Race, list[Event]]:
    race = load_race(conn, race_id)
    seal.require_replayable(race, viewer)
    seat = race.seat(number)
    if seat is None:
        raise Refusal(ErrorCode.NOT_FOUND, f"This race had no seat {number}.")
    return race, read_events(conn, seat.id)
