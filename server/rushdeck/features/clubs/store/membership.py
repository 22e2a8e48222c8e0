"""Who belongs to a club, for the features that serve only its members."""

from sqlalchemy import Connection, and_, bindparam, select

from rushdeck.features.clubs.tables import clubs, members
from rushdeck.infra.common.identifiers import is_id
from rushdeck.protocol import ClubRole, ErrorCode, Refusal

_ROLE = (
    select(clubs.c.name, members.c.role)
    .outerjoin_from(
        clubs,
        members,
        and_(members.c.club_id == clubs.c.id, members.c.player_id == bindparam("player_id")),
    )
    .where(clubs.c.id == bindparam("club_id"))
)


def name_and_role(
    conn: Connection, club_id: str, player_id: str | None
) -> tuple[str, ClubRole | None]:
    whose = {"club_id": club_id, "player_id": player_id}
    row = conn.execute(_ROLE, whose).first() if is_id(club_id) else None
    if row is None:
        raise Refusal(ErrorCode.NOT_FOUND, "There is no club with that id.")
    return row.name, row.role


def require_member(conn: Connection, club_id: str, player_id: str | None) -> ClubRole:
    _, role = name_and_role(conn, club_id, player_id)
    if role is None:
        raise Refusal(ErrorCode.FORBIDDEN, "This is only for the club's members.")
    return role
