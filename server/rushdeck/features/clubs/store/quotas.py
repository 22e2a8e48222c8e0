"""A player's limits, counted in the database. The caller holds the player's lock."""

import math

from sqlalchemy import Connection, func, select

from rushdeck.features.clubs.tables import clubs, members
from rushdeck.protocol import ErrorCode, Refusal

_HOUR_MS = 3_600_000


def require_room_to_join(conn: Connection, player_id: str, most: int) -> None:
    theirs = select(func.count()).where(members.c.player_id == player_id)
    if conn.execute(theirs).scalar_one() >= most:
        message = f"A player can be in at most {most} clubs. Leave one first."
        raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=3600)


def require_room_to_own(conn: Connection, player_id: str, most: int) -> None:
    theirs = select(func.count()).where(members.c.player_id == player_id, members.c.role == "owner")
    if conn.execute(theirs).scalar_one() >= most:
        message = f"A player can own at most {most} clubs. One must be handed over or left first."
        raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=3600)


def require_hourly_allowance(conn: Connection, player_id: str, most: int, now: int) -> None:
    recent = clubs.c.creator_id == player_id, clubs.c.created_at > now - _HOUR_MS
    counted = select(func.count(), func.min(clubs.c.created_at)).where(*recent)
    count, oldest = conn.execute(counted).one()
    if count >= most:
        wait_s = math.ceil(((oldest or now) + _HOUR_MS - now) / 1000)
        message = f"Too many new clubs. Try again in {wait_s} s."
        raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=wait_s)
