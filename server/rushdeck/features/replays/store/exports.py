"""Unsealed games, a bounded batch at a time, so that no export holds a transaction open."""

from typing import NamedTuple

from sqlalchemy import Connection, Select, select

from rushdeck.features.players.store import require_account
from rushdeck.features.races.model import seal, views
from rushdeck.features.races.store.event_log import read_logs
from rushdeck.features.races.store.read import IS_PUBLIC, load_races
from rushdeck.features.races.tables import races, seats
from rushdeck.protocol import Replay

BATCH_RACES = 25
BATCH_EVENTS = 5000
"""A batch ends with the race that brings it to this many."""


class Batch(NamedTuple):
    replays: list[Replay]
    last: object
    """The cursor of the next batch. None if there is no more."""


def player_batch(conn: Connection, player_id: str, viewer: str | None, after: object) -> Batch:
    """Oldest first. An unlisted race's id is its invitation, so only the player gets those."""
    page = (
        select(seats.c.id, seats.c.race_id)
        .join_from(seats, races)
        .where(seats.c.player_id == player_id, seats.c.kind == "player")
        .where(races.c.status == "finished")
    )
    if viewer != player_id:
        page = page.where(IS_PUBLIC)
    if after is None:
        require_account(conn, player_id)
    else:
        page = page.where(seats.c.id > after)
    return read_batch(conn, page.order_by(seats.c.id))


def read_batch(conn: Connection, page: Select[object, str]) -> Batch:
    """`page` selects each race's place in the order, and its id."""
    places = {race_id: place for place, race_id in conn.execute(page.limit(BATCH_RACES))}
    replays, events, last = [], 0, None
    for race in load_races(conn, list(places)):
        last = places[race.id]
        if seal.is_unsealed(race):
            replays.append(views.replay(race, None, read_logs(conn, race)))
            events += sum(seat.n for seat in race.seats)
        if events >= BATCH_EVENTS:
            break
    return Batch(replays, last)
