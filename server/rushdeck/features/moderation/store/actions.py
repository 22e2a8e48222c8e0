"""What can be done to a player or a result, from the console or the shell.

Each writes its own entry in the audit log. Repeating one changes and records nothing.
"""

from collections.abc import Mapping

from sqlalchemy import Connection, select

from rushdeck.features.accounts import store as accounts
from rushdeck.features.audit.model import SERVER, Act, FollowUp
from rushdeck.features.audit.store import record, record_with_follow_up
from rushdeck.features.fairplay.store.evidence import mark_reviewed
from rushdeck.features.leaderboards.store.update_rows import update_all_rows
from rushdeck.features.moderation.store.rebuild import recount
from rushdeck.features.players.model.bans import BanTerms
from rushdeck.features.players.store import names
from rushdeck.features.players.store.players import (
    AccountRecord,
    account_named,
    account_with_id,
    lock_account,
    require_account,
)
from rushdeck.features.players.store.tokens import revoke_access
from rushdeck.features.players.tables import players
from rushdeck.features.races.model import lifecycle
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.reports.store import close_reports
from rushdeck.features.tournaments.store.organiser import is_struck_by_organiser
from rushdeck.infra.common.identifiers import tidy_id
from rushdeck.protocol import ErrorCode, Player, Refusal

BANS_PER_SWEEP = 100


def find_player(conn: Connection, name_or_id: str) -> Player:
    """Find by id, and then by name: a player might take another's id as their name."""
    typed = name_or_id.strip()
    found = (
        account_with_id(conn, typed)
        or account_named(conn, typed)
        or account_with_id(conn, tidy_id(typed))
    )
    if found is None:
        raise Refusal(ErrorCode.NOT_FOUND, f"No player has the name or id {typed}.")
    return found.player


def ban(conn: Connection, act: Act, player_id: str, ends_at: int | None) -> FollowUp | None:
    """Banning a banned player replaces the reason and the end."""
    old = _lock_subject(conn, act, player_id).ban
    if old == BanTerms(act.reason, ends_at):
        return None
    if old is None:
        accounts.set_columns(conn, player_id, banned_at=act.at, access_changed_at=act.at)
        update_all_rows(conn, player_id)
    accounts.set_columns(conn, player_id, ban_reason=act.reason, ban_ends_at=ends_at)
    return record_with_follow_up(conn, act, "ban", player_id, ends_at=ends_at)


def unban(conn: Connection, act: Act, player_id: str) -> FollowUp | None:
    old = _lock_subject(conn, act, player_id).ban
    accounts.set_columns(conn, player_id, banned_at=None, ban_reason=None, ban_ends_at=None)
    if old is None:
        return None
    update_all_rows(conn, player_id)
    return record_with_follow_up(conn, act, "unban", player_id)


def expired_bans(conn: Connection, now: int) -> list[str]:
    """Players' ids."""
    expired = select(players.c.id).where(players.c.ban_ends_at <= now)
    return list(conn.scalars(expired.where(players.c.deleted_at.is_(None)).limit(BANS_PER_SWEEP)))


def lift_expired_ban(conn: Connection, player_id: str, now: int) -> FollowUp | None:
    """Unless it has just been lengthened."""
    terms = lock_account(conn, player_id).ban
    if terms and (terms.ends_at is None or terms.ends_at > now):
        return None
    return unban(conn, Act(SERVER, now), player_id)


def rename(conn: Connection, act: Act, player_id: str, name: str) -> FollowUp | None:
    """Any name that is free may be given, such as a staff-like one."""
    old = _lock_subject(conn, act, player_id).player.name
    if name == old:
        return None
    accounts.set_name(conn, player_id, name)
    names.withdraw(conn, player_id, old, given=name)
    close_reports(conn, player_id, act.at, race_id="")
    return record_with_follow_up(conn, act, "rename", player_id, old_name=old, new_name=name)


def set_struck(
    conn: Connection, editor: RaceEditor, act: Act, race_id: str, number: int | None, struck: bool
) -> tuple[Seat, FollowUp | None]:
    """`number` may be left out where the race had one player."""
    with editor.editing(conn, race_id, act.at) as race:
        if race.status != "finished":
            raise Refusal(ErrorCode.NOT_FINISHED, "That race has not finished.")
        seat, player_id = _chosen_seat(race, number)
        require_impartial(act, player_id)
        # An organiser could undo their own strike, so striking it again is a change.
        if seat.struck == struck and not is_struck_by_organiser(conn, seat.id):
            return seat, None
        lifecycle.set_struck(race, seat, struck)
        recount(conn, race)
    if struck:
        close_reports(conn, player_id, act.at, race_id=race_id)
        mark_reviewed(conn, race_id, seat.number)
    return seat, record_with_follow_up(
        conn, act, "strike" if struck else "unstrike", player_id, race_id, seat=seat.number
    )


def set_moderator(conn: Connection, act: Act, player_id: str, moderator: bool) -> None:
    account = lock_account(conn, player_id)
    if moderator and account.password_hash is None:
        message = (
            f"A moderator needs a password, and {account.player.name} has none. "
            "They can set one on their account page."
        )
        raise Refusal(ErrorCode.FORBIDDEN, message)
    if account.is_moderator != moderator:
        accounts.set_columns(conn, player_id, is_moderator=moderator)
        record(conn, act, "grant" if moderator else "revoke", player_id=player_id)


def reset_password(conn: Connection, act: Act, player_id: str, new_hash: str) -> None:
    lock_account(conn, player_id)
    accounts.set_columns(conn, player_id, password_hash=new_hash)
    revoke_access(conn, player_id, act.at)
    record(conn, act, "reset_password", player_id=player_id)


def replace_blocklist(conn: Connection, act: Act, patterns: Mapping[str, str]) -> None:
    names.replace_blocklist(conn, patterns)
    record(conn, act, "blocklist")


def require_impartial(act: Act, player_id: str) -> None:
    if act.by.moderator_id == player_id:
        raise Refusal(ErrorCode.FORBIDDEN, "That is about you. Leave it to another moderator.")


def _lock_subject(conn: Connection, act: Act, player_id: str) -> AccountRecord:
    require_account(conn, player_id)
    account = lock_account(conn, player_id)
    if act.by.moderator_id and account.is_moderator:
        raise Refusal(ErrorCode.FORBIDDEN, "Only the operator can ban or rename a moderator.")
    return account


def _chosen_seat(race: Race, number: int | None) -> tuple[Seat, str]:
    """With its player's id."""
    chosen = [(s, s.player_id) for s in race.seats if s.player_id and number in (None, s.number)]
    if len(chosen) != 1:
        listed = ", ".join(f"{s.number} is {s.player.name}" for s in race.players if s.player)
        raise Refusal(ErrorCode.BAD_REQUEST, f"Give the number of a player's seat: {listed}.")
    return chosen[0]
