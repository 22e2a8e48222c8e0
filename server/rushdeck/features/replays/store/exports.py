"""Unsealed games, a bounded batch at a time, so that no export holds a transaction open."""

from typing import NamedTuple

from sqlalchemy import Connection, Select, select

from rushdeck.features.players.store.players import require_account
from rushdeck.features.races.model import seal
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.store.read import IS_PUBLIC, count_seats, load_races
from rushdeck.features.races.tables import races, seats
from rushdeck.infra.common.batches import batches_by_weight

BATCH_RACES = 25
BATCH_SEATS = 200


class Batch(NamedTuple):
    races: list[Race]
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
    if not places:
        return Batch([], None)
    seat_counts = count_seats(conn, list(places))
    race_ids = batches_by_weight(places, seat_counts.__getitem__, BATCH_SEATS)[0]
    unsealed = [race for race in load_races(conn, race_ids) if seal.is_unsealed(race)]
    return Batch(unsealed, places[race_ids[-1]])
