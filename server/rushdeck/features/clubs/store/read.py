"""Reading clubs and their members."""

from typing import Any

from sqlalchemy import Connection, Row, select, tuple_

from rushdeck.features.clubs.model import ClubRecord
from rushdeck.features.clubs.store.membership import load_club, require_member
from rushdeck.features.clubs.store.succession import heir_of, role_under
from rushdeck.features.clubs.tables import members, removals
from rushdeck.features.players.tables import SHOWN_NAME, players
from rushdeck.infra.common.cursors import Int64, Word, decode_cursor, encode_cursor
from rushdeck.infra.common.identifiers import is_id
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import Club, ErrorCode, Member, MemberPage, PageQuery, Player, Refusal

_MEMBERS = select(
    players.c.id, SHOWN_NAME, players.c.bot, members.c.role, members.c.joined_at
).join_from(members, players)


def read_club(conn: Connection, club_id: str, viewer_id: str | None, code: str | None) -> Club:
    club = load_club(conn, club_id, viewer_id)
    if club.role is None and code is not None:
        require_invitation(conn, club, viewer_id, code)
    else:
        club.require_member()
    return club.view


def require_invitation(
    conn: Connection, club: ClubRecord, player_id: str | None, code: str
) -> None:
    club.require_code(code)
    theirs = removals.c.club_id == club.id, removals.c.player_id == player_id
    if player_id and conn.execute(select(removals).where(*theirs)).first():
        message = "You were removed from this club. Only a new invite code can let you back in."
        raise Refusal(ErrorCode.FORBIDDEN, message)


def club_ids_of(conn: Connection, player_id: str) -> list[str]:
    """In the order of joining."""
    theirs = select(members.c.club_id).where(members.c.player_id == player_id)
    return list(conn.scalars(theirs.order_by(members.c.joined_at, members.c.club_id)))


def clubs_of(conn: Connection, player_id: str) -> list[Club]:
    return [load_club(conn, club_id, player_id).view for club_id in club_ids_of(conn, player_id)]


def member_page(conn: Connection, club_id: str, viewer_id: str, query: PageQuery) -> MemberPage:
    require_member(conn, club_id, viewer_id)
    order = members.c.joined_at, members.c.player_id
    found = _MEMBERS.where(members.c.club_id == club_id).order_by(*order)
    if query.cursor is not None:
        found = found.where(tuple_(*order) > decode_cursor(query.cursor, tuple[Int64, Word]))
    rows = conn.execute(found.limit(query.limit + 1)).all()
    page, heir_id = rows[: query.limit], heir_of(conn, club_id)
    cursor = encode_cursor(page[-1].joined_at, page[-1].id) if len(rows) > len(page) else None
    return MemberPage([_member(row, heir_id) for row in page], cursor)


def read_member(conn: Connection, club_id: str, player_id: str) -> Member:
    found = _MEMBERS.where(members.c.club_id == club_id, members.c.player_id == player_id)
    row = conn.execute(found).first() if is_id(player_id) else None
    if row is None:
        raise Refusal(ErrorCode.NOT_FOUND, "The club has no member with that id.")
    return _member(row, heir_of(conn, club_id))


def _member(row: Row[*tuple[Any, ...]], heir_id: str | None) -> Member:
    role = role_under(heir_id, row.id, row.role)
    return Member(Player(row.id, row.name, row.bot), role, to_datetime(row.joined_at))
