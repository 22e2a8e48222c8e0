"""Storing each running game's latest checkpoint, and reading on from it."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, and_, bindparam, delete, select

from rushdeck.features.live.model.checkpoint import decode_game, encode_game
from rushdeck.features.live.tables import checkpoints
from rushdeck.features.races.model.game import Game
from rushdeck.features.races.store.event_log import SeatLog, read_seat
from rushdeck.features.races.tables import events, seats
from rushdeck.infra.db.dialects import upsert

# After a failover that lost commits, a server may store a game that the log does not have.
_IS_IN_LOG = and_(*(events.c[name] == checkpoints.c[name] for name in ("seat_id", "n", "at_ms")))
_BEFORE = (
    select(checkpoints.c.game)
    .join(events, _IS_IN_LOG)
    .where(checkpoints.c.seat_id == bindparam("seat_id"), checkpoints.c.n < bindparam("before"))
)


def read_from_checkpoint(
    conn: Connection, seat_id: int, before: int
) -> tuple[Game | None, SeatLog]:
    """The seat's checkpoint, if it is from before event `before`, and its log from there on."""
    text = conn.scalar(_BEFORE, {"seat_id": seat_id, "before": before})
    game = decode_game(text) if text else None
    return game, read_seat(conn, seat_id, game.n if game else 0)


def save_checkpoints(conn: Connection, games: Mapping[int, Game]) -> None:
    """`games` are by seat id. One that replaces a later checkpoint is still true."""
    rows = [
        {"seat_id": seat_id, "n": game.n, "at_ms": game.at_ms, "game": encode_game(game)}
        for seat_id, game in sorted(games.items())  # In lock order.
    ]
    adding = upsert(conn, checkpoints)
    changes = {name: adding.excluded[name] for name in ("n", "at_ms", "game")}
    conn.execute(adding.on_conflict_do_update(index_elements=["seat_id"], set_=changes), rows)


def ended_with_checkpoints(conn: Connection) -> list[int]:
    """The ids of the seats whose checkpoints are no longer needed."""
    status = select(seats.c.status).where(seats.c.id == checkpoints.c.seat_id).scalar_subquery()
    return list(conn.scalars(select(checkpoints.c.seat_id).where(status != "playing")))


def delete_checkpoints(conn: Connection, seat_ids: Sequence[int]) -> None:
    conn.execute(delete(checkpoints).where(checkpoints.c.seat_id.in_(seat_ids)))
