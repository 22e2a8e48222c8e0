"""Reading the races that are in inboxes."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, select

from rushdeck.features.inbox.model.views import MAX_RACES
from rushdeck.features.players.store.players import players_with_ids
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.store.read import count_seats, load_races, unfinished_seats
from rushdeck.features.races.tables import seats
from rushdeck.protocol import Player

_UNFINISHED = unfinished_seats(bindparam("player_ids"))
_NEWEST = _UNFINISHED.order_by(seats.c.id.desc()).limit(MAX_RACES)
_SEATED = select(seats.c.race_id, seats.c.player_id).where(
    seats.c.race_id.in_(bindparam("race_ids"))
)


def races_of(conn: Connection, player_id: str) -> dict[str, int]:
    """The ids of a player's unfinished races, each with its number of seats."""
    race_ids = [row.race_id for row in conn.execute(_NEWEST, {"player_ids": [player_id]})]
    return count_seats(conn, race_ids) if race_ids else {}


def race_ids_of(conn: Connection, player_ids: Sequence[str]) -> list[str]:
    """Those of every unfinished race that any of the players is in."""
    return [row.race_id for row in conn.execute(_UNFINISHED, {"player_ids": player_ids})]


def occupants(conn: Connection, race_ids: Sequence[str]) -> dict[str, list[str | None]]:
    """Each race's players' ids, with None for a bot."""
    found = defaultdict(list)
    for race_id, player_id in conn.execute(_SEATED, {"race_ids": race_ids}):
        found[race_id].append(player_id)
    return found


def load_with_inviters(
    conn: Connection, race_ids: Sequence[str]
) -> tuple[list[Race], dict[str, Player]]:
    races = load_races(conn, race_ids)
    ids = {race.inviter_of(seat) for race in races for seat in race.seats if seat.invited}
    return races, players_with_ids(conn, ids) if ids else {}
