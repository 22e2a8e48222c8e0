"""Keeping a player out of the queue after they have missed the start of several matches."""

import math

from sqlalchemy import Connection, bindparam, select

from rushdeck.features.matchmaking.model import MISSES_REMEMBERED_MS, cooldown_ms
from rushdeck.features.races.tables import races, seats
from rushdeck.protocol import ErrorCode, Refusal

_MISSES = (
    select(seats.c.missed_board_at)
    .join_from(seats, races)
    .where(seats.c.player_id == bindparam("player_id"), ~races.c.outage)
    .where(seats.c.missed_board_at.between(bindparam("since"), bindparam("now")))
)


def require_no_cooldown(conn: Connection, player_id: str, now: int) -> None:
    lately = {"player_id": player_id, "since": now - MISSES_REMEMBERED_MS, "now": now}
    missed_at = conn.scalars(_MISSES, lately).all()
    if wait_s := math.ceil(cooldown_ms(missed_at, now) / 1000):
        message = (
            f"You missed the start of {len(missed_at)} matches within a day. "
            f"You can search again in {math.ceil(wait_s / 60)} min."
        )
        raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=wait_s)
