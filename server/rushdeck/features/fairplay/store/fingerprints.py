"""Finding the games that resemble one, without comparing it with the whole field."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest

from sqlalchemy import Connection, bindparam, select

from rushdeck.features.fairplay.tables import fingerprints
from rushdeck.infra.db.dialects import insert_if_new

MAX_GAMES_PER_HASH = 30
"""Most of a field may share an opening. A copy also shares rarer runs, which find its source."""
FEWEST_SHARED = 2
MAX_SIMILAR = 8
"""One may be the source. The rest show which moves are common."""

_GAMES_WITH = (
    select(fingerprints.c.seat_id)
    .where(fingerprints.c.hash == bindparam("hash"))
    .order_by(fingerprints.c.seat_id)
    .limit(MAX_GAMES_PER_HASH)
)


def add_fingerprints(conn: Connection, seat_id: int, hashes: Sequence[int], at: int) -> None:
    if hashes:
        rows = [{"hash": value, "seat_id": seat_id, "at": at} for value in hashes]
        conn.execute(insert_if_new(conn, fingerprints), rows)


def similar_seat_ids(conn: Connection, hashes: Sequence[int]) -> list[int]:
    """The most similar first. A hash counts for less, the more games have it."""
    shared, weights = Counter[int](), defaultdict[int, float](float)
    for value in hashes:
        seat_ids = conn.scalars(_GAMES_WITH, {"hash": value}).all()
        shared.update(seat_ids)
        for seat_id in seat_ids:
            weights[seat_id] += 1 / len(seat_ids)
    similar = (seat_id for seat_id, count in shared.items() if count >= FEWEST_SHARED)
    return nlargest(MAX_SIMILAR, similar, key=weights.__getitem__)
