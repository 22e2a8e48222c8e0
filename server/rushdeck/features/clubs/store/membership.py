"""Who belongs to a club, for the features that serve only its members."""

from dataclasses import dataclass

from sqlalchemy import Connection, and_, bindparam, select

from rushdeck.features.clubs.model import ClubRecord
from rushdeck.features.clubs.store.succession import heir_of, role_under
from rushdeck.features.clubs.tables import clubs, members
from rushdeck.infra.common.identifiers import is_id
from rushdeck.protocol import ClubRole, ErrorCode, Refusal

_CLUB = (
    select(*(clubs.c[name] for name in ClubRecord._fields if name != "role"), members.c.role)
    .outerjoin_from(
        clubs,
        members,
        and_(members.c.club_id == clubs.c.id, members.c.player_id == bindparam("player_id")),
    )
    .where(clubs.c.id == bindparam("club_id"))
)


@dataclass(frozen=True)
class MemberLeft:
    """The notice that a player has left a club, or been removed."""

    club_id: str
    player_id: str


def load_club(conn: Connection, club_id: str, player_id: str | None) -> ClubRecord:
    whose = {"club_id": club_id, "player_id": player_id}
    row = conn.execute(_CLUB, whose).first() if is_id(club_id) else None
    if row is None:
        raise Refusal(ErrorCode.NOT_FOUND, "There is no club with that id.")
    role = row.role and role_under(heir_of(conn, club_id), player_id, row.role)
    return ClubRecord._make(row)._replace(role=role)


def name_and_role(
    conn: Connection, club_id: str, player_id: str | None
) -> tuple[str, ClubRole | None]:
    club = load_club(conn, club_id, player_id)
    return club.name, club.role


def require_member(conn: Connection, club_id: str, player_id: str | None) -> ClubRole:
    return load_club(conn, club_id, player_id).require_member()
