"""Who owns a club after its owner has left or been banned."""

from sqlalchemy import Connection, bindparam, select, update

from rushdeck.features.clubs.tables import members
from rushdeck.features.players.tables import players
from rushdeck.protocol import ClubRole

_LONGEST_SERVING = (
    select(members.c.player_id)
    .join_from(members, players)
    .where(members.c.club_id == bindparam("club_id"), members.c.role == bindparam("role"))
    .where(players.c.banned_at.is_(None))
    .order_by(members.c.joined_at, members.c.player_id)
    .limit(1)
)


def heir_of(conn: Connection, club_id: str) -> str | None:
    """Who takes over, if the club has no owner or a banned one.

    Reads ask this too, so a ban takes effect at once, and the club's next change stores it.
    """
    for role in ("owner", "admin", "member"):
        if player_id := conn.scalar(_LONGEST_SERVING, {"club_id": club_id, "role": role}):
            return None if role == "owner" else player_id
    return None


def role_under(heir_id: str | None, player_id: str | None, stored: ClubRole) -> ClubRole:
    """A member's role, as it will be stored once the heir has taken over."""
    if heir_id is None:
        return stored
    if player_id == heir_id:
        return "owner"
    return "member" if stored == "owner" else stored


def install_heir(conn: Connection, club_id: str) -> None:
    if heir_id := heir_of(conn, club_id):
        hand_over(conn, club_id, heir_id, old_owner_becomes="member")


def hand_over(conn: Connection, club_id: str, to_id: str, old_owner_becomes: ClubRole) -> None:
    in_club = update(members).where(members.c.club_id == club_id)
    conn.execute(in_club.where(members.c.role == "owner").values(role=old_owner_becomes))
    conn.execute(in_club.where(members.c.player_id == to_id).values(role="owner"))
