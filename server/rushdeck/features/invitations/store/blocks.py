"""Who has blocked whom."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, func, select

from rushdeck.features.invitations.tables import blocks
from rushdeck.features.players.store.players import lock_players, require_account
from rushdeck.features.players.tables import SHOWN_NAME, players
from rushdeck.features.races.store.read import unfinished_seats
from rushdeck.features.races.tables import races, seats
from rushdeck.infra.common.identifiers import is_id
from rushdeck.infra.db.dialects import insert_if_new
from rushdeck.protocol import ErrorCode, Player, Refusal

_BLOCKED_BY = select(blocks.c.blocked_id).where(
    blocks.c.player_id == bindparam("player_id"), blocks.c.blocked_id.in_(bindparam("among"))
)


def add_block(conn: Connection, player_id: str, blocked_id: str, most: int, now: int) -> list[str]:
    """Return the ids of the races with an invitation that the block ends."""
    if blocked_id == player_id:
        raise Refusal(ErrorCode.BAD_REQUEST, "You cannot block yourself.")
    require_account(conn, blocked_id)
    lock_players(conn, [player_id, blocked_id])
    others = blocks.c.player_id == player_id, blocks.c.blocked_id != blocked_id
    if conn.execute(select(func.count()).where(*others)).scalar_one() >= most:
        message = f"You have blocked {most} players, which is the most. Unblock one first."
        raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=3600)
    row = {"player_id": player_id, "blocked_id": blocked_id, "created_at": now}
    conn.execute(insert_if_new(conn, blocks), row)
    inviter = func.coalesce(seats.c.invited_by, races.c.creator_id)
    hosted = unfinished_seats([player_id]).where(seats.c.number == races.c.host)
    hosted_ids = [row.race_id for row in conn.execute(hosted)]
    received = unfinished_seats([player_id]).where(inviter == blocked_id)
    sent = unfinished_seats([blocked_id]).where((inviter == player_id) | races.c.id.in_(hosted_ids))
    return [
        row.race_id
        for found in (received, sent)
        for row in conn.execute(found.where(seats.c.invited))
    ]


def remove_block(conn: Connection, player_id: str, blocked_id: str) -> None:
    theirs = delete(blocks).where(blocks.c.player_id == player_id)
    if not (
        is_id(blocked_id) and conn.execute(theirs.where(blocks.c.blocked_id == blocked_id)).rowcount
    ):
        require_account(conn, blocked_id)


def erase_blocks(conn: Connection, player_id: str) -> None:
    """Both those that the player made and those against them."""
    for column in (blocks.c.player_id, blocks.c.blocked_id):
        conn.execute(delete(blocks).where(column == player_id))


def blocked_players(conn: Connection, player_id: str) -> list[Player]:
    """Latest first."""
    found = (
        select(players.c.id, SHOWN_NAME, players.c.bot)
        .join_from(blocks, players, players.c.id == blocks.c.blocked_id)
        .where(blocks.c.player_id == player_id)
        .order_by(blocks.c.created_at.desc(), blocks.c.blocked_id)
    )
    return [Player(*row) for row in conn.execute(found)]


def blocked_by(conn: Connection, player_id: str, among: Collection[str]) -> set[str]:
    """Those whom the player has blocked."""
    return set(conn.scalars(_BLOCKED_BY, {"player_id": player_id, "among": list(among)}))


def blockers_of(conn: Connection, player_id: str, among: Collection[str]) -> set[str]:
    """Those who have blocked the player."""
    theirs = blocks.c.blocked_id == player_id, blocks.c.player_id.in_(among)
    return set(conn.scalars(select(blocks.c.player_id).where(*theirs)))
