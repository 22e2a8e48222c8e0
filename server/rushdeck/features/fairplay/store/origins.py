"""Where attempts at a shared deal were begun, as keyed hashes."""

import secrets

from sqlalchemy import Column, Connection, insert, select

from rushdeck.features.fairplay.model.links import Origin, keyed_hash
from rushdeck.features.fairplay.tables import origin_key, origins
from rushdeck.features.players.store.players import lock_players
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.store.attempts import IS_VOID
from rushdeck.features.races.tables import seats
from rushdeck.infra.db.dialects import insert_if_new

MAX_FROM_BROWSER = 2
MAX_FROM_NETWORK = 6

_KEY = select(origin_key.c.key)
_INSERT = insert(origins)


def record_origin(conn: Connection, attempt: Race, origin: Origin) -> None:
    (seat,) = attempt.seats
    (player,) = lock_players(conn, [seat.player_id]).values()
    if not player.on_leaderboards:  # The account may have been deleted during the request.
        return
    key, seed = _key(conn), attempt.seed
    row = {"seat_id": seat.id, "player_id": player.id, "at": attempt.created_at}
    network = keyed_hash(key, seed, origin.address)
    browser = keyed_hash(key, seed, origin.device) if origin.device else None
    conn.execute(_INSERT, {**row, "network": network, "browser": browser})


def linked_seat_ids(conn: Connection, seat_id: int, before: int) -> tuple[list[int], list[int]]:
    """Other players' latest attempts from a seat's browser, and from its network."""
    own = conn.execute(select(origins).filter_by(seat_id=seat_id)).first()
    if own is None:
        return [], []

    def sharing(column: Column[str], value: str, most: int) -> list[int]:
        others = select(origins.c.seat_id).join(seats).where(column == value, ~IS_VOID)
        others = others.where(origins.c.player_id != own.player_id, origins.c.at < before)
        return list(conn.scalars(others.order_by(origins.c.seat_id.desc()).limit(most)))

    browser = sharing(origins.c.browser, own.browser, MAX_FROM_BROWSER) if own.browser else []
    return browser, sharing(origins.c.network, own.network, MAX_FROM_NETWORK)


def _key(conn: Connection) -> str:
    if key := conn.scalar(_KEY):
        return str(key)
    conn.execute(insert_if_new(conn, origin_key), {"id": 1, "key": secrets.token_hex(32)})
    return str(conn.scalar(_KEY))
