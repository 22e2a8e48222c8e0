"""Accounts: passwords, names and deletion."""

from msgspec.structs import replace
from sqlalchemy import Connection, exc, update

from rushdeck.features.audit.model import SHELL, Act
from rushdeck.features.audit.store import erase_personal_text, record
from rushdeck.features.clubs.store.write import leave_all_clubs
from rushdeck.features.fairplay.store.retention import erase_evidence
from rushdeck.features.invitations.store.blocks import erase_blocks
from rushdeck.features.leaderboards.store.update_rows import update_all_rows
from rushdeck.features.players.model.names import DELETED_NAME, fold_name
from rushdeck.features.players.store import names
from rushdeck.features.players.store.codes import recovery_code_made_at
from rushdeck.features.players.store.players import (
    AccountRecord,
    NewToken,
    account_with_id,
    lock_account,
    require_account,
)
from rushdeck.features.players.store.services import (
    ServiceKey,
    add_key,
    delete_keys,
    erase_external_id,
    external_id_of,
    users_after,
)
from rushdeck.features.players.store.tokens import issue_token, revoke_access
from rushdeck.features.players.tables import players
from rushdeck.features.races.store.mentions import erase_titles
from rushdeck.features.races.store.seen_deals import erase_seen_deals
from rushdeck.features.reports.store import erase_reports
from rushdeck.features.tournaments.store.own_data import erase_typed_text
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import Account, AccountChange, ErrorCode, Refusal


def read_account(conn: Connection, player_id: str, recovered: bool = False) -> Account:
    made_at = recovery_code_made_at(conn, player_id)
    service, external_id = external_id_of(conn, player_id)
    return replace(
        require_account(conn, player_id).account,
        recovery_code_at=None if made_at is None else to_datetime(made_at),
        recovered=recovered,
        service=service,
        external_id=external_id,
    )


def change_account(conn: Connection, player_id: str, change: AccountChange) -> Account:
    """Its name must be clean."""
    name, bot = change.name, change.bot
    was = lock_account(conn, player_id).player
    was_bot = was.bot
    if was_bot and bot is False:
        raise Refusal(ErrorCode.FORBIDDEN, "A player who is declared a bot stays one.")
    if name is not None:
        if fold_name(name) != fold_name(was.name):
            names.require_not_withdrawn(conn, player_id, name)
            names.require_available(conn, player_id, name)
        else:
            names.require_no_look_alike(conn, player_id, name, was.name)
        set_name(conn, player_id, name)
    if bot and not was_bot:
        set_columns(conn, player_id, bot=True)
        update_all_rows(conn, player_id)
    if change.show_presence is not None:
        set_columns(conn, player_id, hides_presence=not change.show_presence)
    if change.invitations_from is not None:
        set_columns(conn, player_id, refuses_strangers=change.invitations_from == "rivals")
    return read_account(conn, player_id)


def set_name(conn: Connection, player_id: str, name: str) -> None:
    try:
        set_columns(conn, player_id, **names.name_columns(name))
    except exc.IntegrityError:
        raise names.name_taken(name) from None


def change_password(
    conn: Connection, checked: AccountRecord, new_hash: str, kept_token_id: str, now: int
) -> Account:
    """Sign every other device out. `checked` is the account as it was before the hashing."""
    player_id = checked.player.id
    _require_same_password(conn, checked)
    set_columns(conn, player_id, password_hash=new_hash)
    revoke_access(conn, player_id, now, kept_token_id)
    return read_account(conn, player_id)


def sign_in(conn: Connection, checked: AccountRecord, token: NewToken, now: int) -> None:
    _require_same_password(conn, checked)
    issue_token(conn, checked.player.id, token, now)


def delete_account(conn: Connection, player_id: str, now: int) -> None:
    """The row stays, with nothing personal in it, since the seats of others' races refer to it."""
    erase_titles(conn, player_id, now)
    gone = {
        "name": DELETED_NAME,
        "name_key": None,
        "password_hash": None,
        **names.lookup_columns(""),
    }
    set_columns(conn, player_id, deleted_at=now, seen_at=None, is_moderator=False, **gone)
    names.erase_withdrawn(conn, player_id)
    revoke_access(conn, player_id, now)
    erase_external_id(conn, player_id)
    erase_blocks(conn, player_id)
    erase_reports(conn, player_id)
    erase_personal_text(conn, player_id)
    erase_seen_deals(conn, player_id)
    erase_evidence(conn, player_id)
    erase_typed_text(conn, player_id)
    leave_all_clubs(conn, player_id)
    update_all_rows(conn, player_id)


def create_service_key(conn: Connection, key: ServiceKey, key_hash: str) -> None:
    add_key(conn, key, key_hash)
    record(conn, Act(SHELL, key.created_at, key.service), "create_service_key")


def revoke_service_keys(conn: Connection, name_or_id: str, now: int) -> list[ServiceKey]:
    revoked = delete_keys(conn, name_or_id)
    for key in revoked:
        record(conn, Act(SHELL, now, key.service), "revoke_service_key")
    return revoked


def sign_out_service_users(conn: Connection, service: str, after: str, now: int) -> list[str]:
    """Take every other way in from the service's next few players. Returns their external ids."""
    users = users_after(conn, service, after)
    for player_id in sorted(users.values()):
        revoke_access(conn, player_id, now)
        # A key can set the next password, and would then moderate.
        if (account := account_with_id(conn, player_id)) and account.is_moderator:
            record(conn, Act(SHELL, now), "revoke", player_id=player_id)
        set_columns(conn, player_id, password_hash=None, is_moderator=False)
    return list(users)


def set_columns(conn: Connection, player_id: str, **values: object) -> None:
    conn.execute(update(players).where(players.c.id == player_id).values(values))


def _require_same_password(conn: Connection, checked: AccountRecord) -> None:
    if lock_account(conn, checked.player.id).password_hash != checked.password_hash:
        raise Refusal(ErrorCode.WRONG_PASSWORD, "The password has just been changed.")
