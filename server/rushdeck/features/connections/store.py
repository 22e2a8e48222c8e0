"""Storing who is connected, and keeping each seat's `connected` equal to that."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, bindparam, delete, exists, insert, select, update

from rushdeck.features.connections.model import INBOX, Place, Sighting
from rushdeck.features.connections.tables import connections, leases
from rushdeck.features.players.tables import players
from rushdeck.features.races.model import attendance
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.races.tables import races
from rushdeck.infra.db.database import Locked
from rushdeck.infra.db.dialects import insert_if_new

_IS_LIVE = leases.c.renewed_at.is_not(None)
_HOLD_LEASE = (
    select(leases.c.id)
    .where(leases.c.id == bindparam("lease_id"), _IS_LIVE)
    .with_for_update(read=True, key_share=True)
)
_AT_RACE = (
    connections.c.race_id == bindparam("race_id"),
    connections.c.player_id.in_(bindparam("player_ids")),
)
_DELETE = delete(connections).where(*_AT_RACE, connections.c.lease_id == bindparam("lease_id"))
_CONNECTED = select(connections.c.player_id).where(*_AT_RACE)
_STATUS = select(races.c.status).where(races.c.id == bindparam("race_id"))
_LIVE = ("waiting", "running")
_LOCK_IF_FREE = _STATUS.where(races.c.status.in_(_LIVE)).with_for_update(
    key_share=True, skip_locked=True
)
_ONLINE = select(players.c.id).where(
    players.c.id.in_(bindparam("player_ids")),
    ~players.c.hides_presence,
    exists().where(connections.c.player_id == players.c.id),
)


def shown_online(conn: Connection, player_ids: Collection[str]) -> set[str]:
    """Those who have a socket open, and do not hide it."""
    return set(conn.scalars(_ONLINE, {"player_ids": list(player_ids)}))


def store_sightings(
    conn: Connection,
    editor: RaceEditor,
    lease_id: int,
    race_id: str,
    sightings: Sequence[Sighting],
    *,
    wait: bool,
) -> None:
    """`race_id` may be `INBOX`. Storing them again changes nothing.

    Without `wait`, a race that is locked raises `Locked` at once.
    """
    if race_id == INBOX or not _is_live(conn, race_id, wait):
        _store_sockets(conn, lease_id, race_id, sightings)
        return
    # As of the first sighting, so that nobody is taken for absent while it waited to be stored.
    with editor.editing(conn, race_id, min(sighting.at for sighting in sightings)) as race:
        _store_sockets(conn, lease_id, race_id, sightings)
        wanted = {"race_id": race_id, "player_ids": [s.player_id for s in sightings]}
        connected = set(conn.scalars(_CONNECTED, wanted))
        for player_id, at, has_socket, made_request in sightings:
            seat = race.seat_of(player_id)
            if seat and has_socket is not None and not race.is_over:
                attendance.note_socket(seat, player_id in connected, at)
            if made_request:
                attendance.note_request(race, player_id, at)


def _is_live(conn: Connection, race_id: str, wait: bool) -> bool:
    if not wait and conn.scalar(_LOCK_IF_FREE, {"race_id": race_id}):
        return True
    is_live = conn.scalar(_STATUS, {"race_id": race_id}) in _LIVE
    if is_live and not wait:
        raise Locked
    return is_live


def _store_sockets(
    conn: Connection, lease_id: int, race_id: str, sightings: Sequence[Sighting]
) -> None:
    place = {"lease_id": lease_id, "race_id": race_id}
    if closed := [s.player_id for s in sightings if s.has_socket is False]:
        conn.execute(_DELETE, {**place, "player_ids": closed})
    opened = [{**place, "player_id": s.player_id} for s in sightings if s.has_socket]
    if opened and conn.scalar(_HOLD_LEASE, {"lease_id": lease_id}):
        conn.execute(insert_if_new(conn, connections), opened)


def take_lease(conn: Connection, now: int) -> int:
    lease_id: int = conn.execute(
        insert(leases).values(renewed_at=now).returning(leases.c.id)
    ).scalar_one()
    return lease_id


def renew_lease(conn: Connection, lease_id: int, now: int) -> bool:
    """False if it has expired."""
    renewal = update(leases).where(leases.c.id == lease_id, _IS_LIVE).values(renewed_at=now)
    return conn.execute(renewal).rowcount > 0


def read_leases(conn: Connection) -> dict[int, int | None]:
    """When each was last renewed."""
    return dict(map(tuple, conn.execute(select(leases.c.id, leases.c.renewed_at))))


def expire_lease(conn: Connection, lease_id: int, renewed_at: int) -> bool:
    """False if it has been renewed since."""
    unchanged = leases.c.id == lease_id, leases.c.renewed_at == renewed_at
    return conn.execute(update(leases).where(*unchanged).values(renewed_at=None)).rowcount > 0


def places_of(
    conn: Connection, lease_id: int, limit: int, but_races: Collection[str] = ()
) -> list[Place]:
    held = select(connections.c.player_id, connections.c.race_id)
    held = held.where(connections.c.race_id.not_in(list(but_races)))
    rows = conn.execute(held.where(connections.c.lease_id == lease_id).limit(limit))
    return [Place(*row) for row in rows]


def delete_lease(conn: Connection, lease_id: int) -> None:
    """Unless it still has a row."""
    conn.execute(select(leases.c.id).where(leases.c.id == lease_id).with_for_update())
    if not places_of(conn, lease_id, 1):
        conn.execute(delete(leases).where(leases.c.id == lease_id))
