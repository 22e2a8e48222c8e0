"""Where races show something of a player's: their name, a title, or that they are playing."""

from sqlalchemy import Connection, and_, exists, select, text, union, update

from rushdeck.features.players.tables import players
from rushdeck.features.races.model.policy import kinds_where
from rushdeck.features.races.store.changes import log_change
from rushdeck.features.races.store.read import RaceEdited
from rushdeck.features.races.tables import IS_RESERVED, IS_UNFINISHED, departures, races, seats
from rushdeck.infra.db.database import notify

_LIVE = ("waiting", "running")
_ITS_SEATS = seats.alias("its_seats")

IS_WATCHABLE = and_(
    races.c.kind.in_(kinds_where(lambda policy: policy.watchable)),
    ~exists().where(
        _ITS_SEATS.c.race_id == races.c.id,
        players.c.id == _ITS_SEATS.c.player_id,
        players.c.hides_presence,
    ),
)
"""While it runs, anybody may be led to the race, since none of its players hides their presence."""


def live_races_naming(conn: Connection, player_id: str) -> list[str]:
    """The ids of those that have the player as a seat, a ghost, an inviter or a departure."""
    naming = union(
        select(seats.c.race_id).where(seats.c.player_id == player_id, text(IS_UNFINISHED)),
        select(seats.c.race_id).where(seats.c.invited_by == player_id, text(IS_RESERVED)),
        select(departures.c.race_id).where(departures.c.player_id == player_id),
    )
    live = select(races.c.id).where(races.c.id.in_(naming), races.c.status.in_(_LIVE))
    return sorted(conn.scalars(live))


def erase_titles(conn: Connection, player_id: str, now: int) -> None:
    erasing = update(races).where(races.c.titled_by == player_id)
    erasing = erasing.values(title=None, titled_by=None, version=races.c.version + 1)
    # Repeated, since a rematch may have copied a title while this waited for its race.
    while erased := conn.execute(erasing.returning(races.c.id, races.c.status)).all():
        for race_id, status in erased:
            if status in _LIVE:
                log_change(conn, race_id, now)
                notify(conn, RaceEdited(race_id))
