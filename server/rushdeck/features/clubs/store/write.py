"""Changing clubs. Each change holds the club's lock, which is taken after any player's."""

from sqlalchemy import Connection, delete, func, insert, select, update

from rushdeck.features.clubs.model import CLOSED_NAME, ClubLimits, ClubRecord
from rushdeck.features.clubs.store import quotas
from rushdeck.features.clubs.store.membership import MemberLeft, load_club
from rushdeck.features.clubs.store.read import club_ids_of, read_member, require_invitation
from rushdeck.features.clubs.store.succession import hand_over, install_heir
from rushdeck.features.clubs.tables import clubs, members, removals
from rushdeck.features.players.store.players import (
    able_to_play,
    lock_account,
    lock_player,
    require_account,
)
from rushdeck.infra.common.identifiers import is_id
from rushdeck.infra.db.database import notify
from rushdeck.infra.db.dialects import insert_if_new
from rushdeck.protocol import Club, ClubRole, ErrorCode, Member, Refusal

MAX_REMOVALS = 1000
"""Under one invite code. One more replaces the code, which keeps all of them out."""


def create(
    conn: Connection,
    club_id: str,
    name: str,
    code: str,
    owner_id: str,
    limits: ClubLimits,
    now: int,
) -> Club:
    lock_account(conn, owner_id)
    quotas.require_room_to_own(conn, owner_id, limits.owned)
    quotas.require_room_to_join(conn, owner_id, limits.joined)
    quotas.require_hourly_allowance(conn, owner_id, limits.made_per_hour, now)
    row = {"id": club_id, "name": name, "invite_code": code, "creator_id": owner_id}
    conn.execute(insert(clubs), {**row, "created_at": now})
    _add_member(conn, club_id, owner_id, "owner", now)
    return load_club(conn, club_id, owner_id).view


def rename(conn: Connection, club_id: str, caller_id: str, name: str) -> Club:
    lock_club(conn, club_id, caller_id).require_manager()
    _set_columns(conn, club_id, name=name)
    return load_club(conn, club_id, caller_id).view


def replace_code(conn: Connection, club_id: str, caller_id: str, code: str) -> Club:
    lock_club(conn, club_id, caller_id).require_manager()
    _set_code(conn, club_id, code)
    return load_club(conn, club_id, caller_id).view


def join(
    conn: Connection, club_id: str, player_id: str, code: str, limits: ClubLimits, now: int
) -> Club:
    lock_account(conn, player_id)
    club = lock_club(conn, club_id, player_id)
    if club.role is None:
        require_invitation(conn, club, player_id, code)
        if club.member_count >= limits.members:
            message = f"This club is full: a club has at most {limits.members:,} members."
            raise Refusal(ErrorCode.ENTRY_CLOSED, message)
        quotas.require_room_to_join(conn, player_id, limits.joined)
        _add_member(conn, club_id, player_id, "member", now)
    return load_club(conn, club_id, player_id).view


def leave(conn: Connection, club_id: str, player_id: str) -> None:
    club = lock_club(conn, club_id, player_id)
    if club.role is None:
        return
    _drop_member(conn, club_id, player_id)
    if club.member_count == 1:  # The row stays, since the club's tournaments refer to it.
        _set_columns(conn, club_id, name=CLOSED_NAME)
        _set_code(conn, club_id, "")
    elif club.role == "owner":
        install_heir(conn, club_id)


def leave_all_clubs(conn: Connection, player_id: str) -> None:
    """For an account that is being deleted, whose lock the caller holds."""
    for club_id in sorted(club_ids_of(conn, player_id)):
        leave(conn, club_id, player_id)
    conn.execute(delete(removals).where(removals.c.player_id == player_id))


def set_role(
    conn: Connection,
    club_id: str,
    caller_id: str,
    player_id: str,
    role: ClubRole,
    limits: ClubLimits,
) -> Member:
    if is_id(player_id):
        lock_player(conn, player_id)
    caller_role = lock_club(conn, club_id, caller_id).require_member()
    member = read_member(conn, club_id, player_id)
    # Whoever has just handed the club over is an admin, and may be asking a second time.
    if caller_role != "owner" and (caller_role, member.role, role) != ("admin", "owner", "owner"):
        raise Refusal(ErrorCode.FORBIDDEN, "Only the club's owner can change roles.")
    if member.role == role:
        return member
    if member.role == "owner":
        raise Refusal(ErrorCode.BAD_REQUEST, "To step down, make another member the owner.")
    if role == "owner":
        if not able_to_play(conn, [player_id]):
            raise Refusal(ErrorCode.FORBIDDEN, "A banned player cannot own a club.")
        quotas.require_room_to_own(conn, player_id, limits.owned)
        hand_over(conn, club_id, player_id, old_owner_becomes="admin")
    else:
        theirs = members.c.club_id == club_id, members.c.player_id == player_id
        conn.execute(update(members).where(*theirs).values(role=role))
    return read_member(conn, club_id, player_id)


def remove(conn: Connection, club_id: str, caller_id: str, player_id: str, spare_code: str) -> None:
    """It counts for a player who is not in the club too, so leaving first does not dodge it."""
    if player_id == caller_id:
        leave(conn, club_id, player_id)
        return
    if is_id(player_id):
        lock_player(conn, player_id)
    club = lock_club(conn, club_id, caller_id)
    club.require_manager()
    require_account(conn, player_id)
    if role := load_club(conn, club_id, player_id).role:
        if role != "member" and club.role != "owner":
            raise Refusal(ErrorCode.FORBIDDEN, "An admin cannot remove the owner or another admin.")
        _drop_member(conn, club_id, player_id)
    row = {"club_id": club_id, "player_id": player_id}
    conn.execute(insert_if_new(conn, removals), row)
    removed = select(func.count()).where(removals.c.club_id == club_id)
    if conn.execute(removed).scalar_one() > MAX_REMOVALS:
        _set_code(conn, club_id, spare_code)


def lock_club(conn: Connection, club_id: str, player_id: str) -> ClubRecord:
    if is_id(club_id):
        row = select(clubs.c.id).where(clubs.c.id == club_id)
        conn.execute(row.with_for_update(key_share=True))
        install_heir(conn, club_id)
    return load_club(conn, club_id, player_id)


def _add_member(conn: Connection, club_id: str, player_id: str, role: ClubRole, now: int) -> None:
    row = {"club_id": club_id, "player_id": player_id, "role": role, "joined_at": now}
    conn.execute(insert(members), row)
    _set_columns(conn, club_id, member_count=clubs.c.member_count + 1)


def _drop_member(conn: Connection, club_id: str, player_id: str) -> None:
    theirs = members.c.club_id == club_id, members.c.player_id == player_id
    conn.execute(delete(members).where(*theirs))
    _set_columns(conn, club_id, member_count=clubs.c.member_count - 1)
    notify(conn, MemberLeft(club_id, player_id))


def _set_code(conn: Connection, club_id: str, code: str) -> None:
    _set_columns(conn, club_id, invite_code=code)
    conn.execute(delete(removals).where(removals.c.club_id == club_id))


def _set_columns(conn: Connection, club_id: str, **values: object) -> None:
    conn.execute(update(clubs).where(clubs.c.id == club_id).values(values))
