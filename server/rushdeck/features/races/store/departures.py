"""Who has lost a seat in a lobby, and why."""

from collections.abc import Mapping

from sqlalchemy import Connection, bindparam, delete, insert, select

from rushdeck.features.players.tables import SHOWN_NAME, players
from rushdeck.features.races.model.race import Departure, Race
from rushdeck.features.races.tables import departures
from rushdeck.protocol import Player

_DEPARTURES = (
    select(departures.c.race_id, departures.c.reason, players.c.id, SHOWN_NAME, players.c.bot)
    .join_from(departures, players)
    .where(departures.c.race_id.in_(bindparam("race_ids")))
    .order_by(departures.c.position)
)
_DELETE = delete(departures).where(departures.c.race_id == bindparam("race_id"))
_INSERT = insert(departures)


def load_departures(conn: Connection, races: Mapping[str, Race]) -> None:
    """Fill them in, after the seats. Few races have any, so most reads need no query."""
    if race_ids := [race.id for race in races.values() if race.has_departures]:
        rows = conn.execute(_DEPARTURES, {"race_ids": race_ids})
        for race_id, reason, *player in rows:
            race, gone = races[race_id], Departure(Player(*player), reason)
            # An older release seats a player again without deleting their row.
            if race.seat_of(gone.player.id) is None:
                race.departures += (gone,)


def save_departures(conn: Connection, race: Race) -> None:
    conn.execute(_DELETE, {"race_id": race.id})
    rows = [
        {"race_id": race.id, "player_id": player.id, "reason": reason, "position": position}
        for position, (player, reason) in enumerate(race.departures)
    ]
    if rows:
        conn.execute(_INSERT, rows)


def departures_of(conn: Connection, player_id: str, limit: int) -> list[tuple[str, str]]:
    """Race ids, each with the reason."""
    theirs = select(departures.c.race_id, departures.c.reason)
    theirs = theirs.where(departures.c.player_id == player_id).order_by(departures.c.race_id)
    return [(race_id, reason) for race_id, reason in conn.execute(theirs.limit(limit))]
