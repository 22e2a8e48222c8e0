"""The other games on a deal that a result is compared with."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from rushdeck.features.fairplay.store.fingerprints import similar_seat_ids
from rushdeck.features.fairplay.store.origins import linked_seat_ids
from rushdeck.features.fairplay.store.queue import QueuedResult
from rushdeck.features.races.tables import races, seats


class RelatedGame(NamedTuple):
    seat_id: int
    n: int
    starts_at: int
    same_browser: bool
    same_network: bool


def related_games(
    conn: Connection, result: QueuedResult, hashes: Sequence[int]
) -> list[RelatedGame]:
    """The most similar first, and then those that share its origin."""
    browser, network = linked_seat_ids(conn, result.seat_id, result.starts_at + result.time_ms)
    ids = list(dict.fromkeys([*similar_seat_ids(conn, hashes), *browser, *network]))
    started = select(seats.c.id, seats.c.n, races.c.starts_at).join_from(seats, races)
    started = started.where(seats.c.id.in_(ids), races.c.status != "cancelled")
    games = [
        RelatedGame(id_, n, starts_at, id_ in browser, id_ in network)
        for id_, n, starts_at in conn.execute(started)
    ]
    return sorted(games, key=lambda game: ids.index(game.seat_id))
