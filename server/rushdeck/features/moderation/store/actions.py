"""What an operator can do to a player or a result."""

from sqlalchemy import Connection

from rushdeck.features.accounts import store as accounts
from rushdeck.features.leaderboards.store.update_rows import update_all_rows
from rushdeck.features.moderation.store.rebuild import recount
from rushdeck.features.players.store.names import withdraw
from rushdeck.features.players.store.players import account_named, account_with_id, lock_account
from rushdeck.features.players.store.tokens import revoke_access
from rushdeck.features.races.model import lifecycle
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.common.identifiers import tidy_id
from rushdeck.protocol import ErrorCode, Player, Refusal


def find_player(conn: Connection, name_or_id: str) -> Player:
    """Find by id, and then by name: a player might take another's id as their name."""
    typed = name_or_id.strip()
    record = (
        account_with_id(conn, typed)
        or account_named(conn, typed)
        or account_with_id(conn, tidy_id(typed))
    )
    if record is None:
        raise Refusal(ErrorCode.NOT_FOUND, f"No player has the name or id {typed}.")
    return record.player


def set_banned(conn: Connection, player_id: str, banned: bool, now: int) -> None:
    accounts.set_columns(conn, player_id, banned_at=now if banned else None, access_changed_at=now)
    update_all_rows(conn, player_id)


def rename(conn: Connection, player_id: str, name: str) -> Player:
    """The operator may give any name that is free, such as a staff-like one."""
    old = lock_account(conn, player_id).player
    accounts.set_name(conn, player_id, name)
    withdraw(conn, player_id, old.name, given=name)
    return Player(player_id, name, old.bot)


def reset_password(conn: Connection, player_id: str, new_hash: str, now: int) -> None:
    lock_account(conn, player_id)
    accounts.set_columns(conn, player_id, password_hash=new_hash)
    revoke_access(conn, player_id, now)


def set_struck(
    conn: Connection, editor: RaceEditor, race_id: str, number: int | None, struck: bool, now: int
) -> Seat:
    """`number` may be left out where the race had one player."""
    with editor.editing(conn, race_id, now) as race:
        if race.status != "finished":
            raise Refusal(ErrorCode.NOT_FINISHED, "That race has not finished.")
        seat = _chosen_seat(race, number)
        lifecycle.set_struck(race, seat, struck)
        recount(conn, race)
    return seat


def _chosen_seat(race: Race, number: int | None) -> Seat:
    chosen = [seat for seat in race.players if number in (None, seat.number)]
    if len(chosen) != 1:
        listed = ", ".join(f"{s.number} is {s.player.name}" for s in race.players if s.player)
        raise Refusal(ErrorCode.BAD_REQUEST, f"Give the number of a player's seat: {listed}.")
    return chosen[0]
