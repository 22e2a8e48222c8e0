"""Other sites' keys, and the players who stand for those sites' users.

A service is a name. It may have several keys, so that one can be replaced with no downtime.
"""

from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select

from rushdeck.features.players.store.players import (
    AccountRecord,
    NewToken,
    account_with_id,
    add_player,
    lock_player,
)
from rushdeck.features.players.store.tokens import issue_token
from rushdeck.features.players.tables import external_ids, service_keys
from rushdeck.protocol import ErrorCode, Player, Refusal

MAX_KEYS_PER_SERVICE = 5
PLAYERS_PER_WRITE = 100


class ServiceKey(NamedTuple):
    id: str
    service: str
    created_at: int


_KEYS = select(service_keys.c.id, service_keys.c.service, service_keys.c.created_at)


def add_key(conn: Connection, key: ServiceKey, key_hash: str) -> None:
    if len(conn.execute(_KEYS.filter_by(service=key.service)).all()) >= MAX_KEYS_PER_SERVICE:
        message = f"{key.service} has {MAX_KEYS_PER_SERVICE} keys already. Revoke one first."
        raise Refusal(ErrorCode.RATE_LIMITED, message)
    conn.execute(insert(service_keys).values(hash=key_hash, **key._asdict()))


def find_key(conn: Connection, key_hash: str) -> ServiceKey | None:
    row = conn.execute(_KEYS.filter_by(hash=key_hash)).first()
    return ServiceKey(*row) if row else None


def list_keys(conn: Connection) -> list[ServiceKey]:
    ordered = _KEYS.order_by(service_keys.c.service, service_keys.c.created_at)
    return [ServiceKey(*row) for row in conn.execute(ordered)]


def delete_keys(conn: Connection, name_or_id: str) -> list[ServiceKey]:
    chosen = (service_keys.c.id == name_or_id) | (service_keys.c.service == name_or_id)
    rows = conn.execute(delete(service_keys).where(chosen).returning(*_KEYS.selected_columns))
    return [ServiceKey(*row) for row in rows]


def count_players(conn: Connection, service: str) -> int:
    return conn.scalar(select(func.count()).where(external_ids.c.service == service)) or 0


def external_id_of(conn: Connection, player_id: str) -> tuple[str, str] | tuple[None, None]:
    """The service, and its id for the player."""
    theirs = select(external_ids).filter_by(player_id=player_id)
    row = conn.execute(theirs).first()
    return (row.service, row.external_id) if row else (None, None)


def erase_external_id(conn: Connection, player_id: str) -> None:
    conn.execute(delete(external_ids).filter_by(player_id=player_id))


def sign_in_user(
    conn: Connection, key: ServiceKey, external_id: str, token: NewToken, now: int
) -> Player | None:
    """Give the token to the user's player, if they have one."""
    _lock_service(conn, key)
    record = _lock_user(conn, key.service, external_id)
    if record is None:
        return None
    if record.ban:
        raise record.ban.refusal()
    issue_token(conn, record.player.id, token, now)
    return record.player


def sign_up_user(
    conn: Connection, key: ServiceKey, external_id: str, new: Player, token: NewToken, now: int
) -> Player:
    """Make the user's player, unless another request has just done so."""
    if existing := sign_in_user(conn, key, external_id, token, now):
        return existing
    add_player(conn, new, token, now)
    user = {"service": key.service, "external_id": external_id}
    # An older release deletes an account and leaves this row.
    conn.execute(delete(external_ids).filter_by(**user))
    conn.execute(insert(external_ids).values(player_id=new.id, **user))
    return new


def users_after(conn: Connection, service: str, after: str) -> dict[str, str]:
    """The service's next few external ids, in order, each with its player's id."""
    theirs = select(external_ids).filter_by(service=service)
    following = theirs.where(external_ids.c.external_id > after)
    rows = conn.execute(following.order_by(external_ids.c.external_id).limit(PLAYERS_PER_WRITE))
    return {row.external_id: row.player_id for row in rows}


def _lock_service(conn: Connection, key: ServiceKey) -> None:
    """So that a user is made once, and no token is issued after its key is revoked."""
    keys = select(service_keys.c.id).filter_by(service=key.service).order_by(service_keys.c.id)
    if key.id not in conn.scalars(keys.with_for_update()).all():
        raise Refusal(ErrorCode.UNAUTHORIZED, "That service key has just been revoked.")


def _lock_user(conn: Connection, service: str, external_id: str) -> AccountRecord | None:
    user = select(external_ids.c.player_id).filter_by(service=service, external_id=external_id)
    if (player_id := conn.scalar(user)) is None:
        return None
    lock_player(conn, player_id)
    return account_with_id(conn, player_id)
