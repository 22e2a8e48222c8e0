"""Sealed deals that a moderator has looked at, and so may not play."""

from sqlalchemy import Connection, bindparam, delete, select

from rushdeck.features.races.model.race import Race
from rushdeck.features.races.model.seal import disclose
from rushdeck.features.races.store.read import unfinished_seats
from rushdeck.features.races.tables import races, seats, seen_deals
from rushdeck.infra.db.advisory_locks import lock_name
from rushdeck.infra.db.dialects import insert_if_new
from rushdeck.protocol import ErrorCode, Refusal

_SEEN = select(seen_deals).filter_by(
    player_id=bindparam("player_id"), commitment=bindparam("commitment")
)


def note_seen(conn: Connection, player_id: str, race: Race) -> None:
    """Refuses somebody who is playing the race's deal."""
    _lock(conn, player_id)
    playing = unfinished_seats([player_id]).where(
        races.c.seed == race.seed, seats.c.status.in_(["waiting", "playing"])
    )
    if conn.execute(playing.limit(1)).first():
        raise Refusal(ErrorCode.SEALED, "You are playing this deal. Finish your own game first.")
    conn.execute(insert_if_new(conn, seen_deals), _key(player_id, race))


def require_unseen(conn: Connection, player_id: str, attempt: Race) -> None:
    """Call it in the transaction that adds the attempt."""
    _lock(conn, player_id)
    if has_seen(conn, player_id, attempt):
        message = "You opened a sealed replay of this deal as a moderator, so you cannot play it."
        raise Refusal(ErrorCode.FORBIDDEN, message)


def has_seen(conn: Connection, player_id: str, race: Race) -> bool:
    return conn.execute(_SEEN, _key(player_id, race)).first() is not None


def erase_seen_deals(conn: Connection, player_id: str) -> None:
    conn.execute(delete(seen_deals).filter_by(player_id=player_id))


def _lock(conn: Connection, player_id: str) -> None:
    """Or an attempt and a look, made at once, would each miss the other."""
    lock_name(conn, f"attempt {player_id}")


def _key(player_id: str, race: Race) -> dict[str, str]:
    return {"player_id": player_id, "commitment": disclose(race).commitment}
