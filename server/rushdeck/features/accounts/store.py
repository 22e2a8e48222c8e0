"""Accounts: passwords, tokens, names and deletion."""

from sqlalchemy import ColumnElement, Connection, delete, exc, select, update

from rushdeck.features.clubs.store.write import leave_all_clubs
from rushdeck.features.invitations.store.blocks import erase_blocks
from rushdeck.features.leaderboards.store.update_rows import update_all_rows
from rushdeck.features.players.model.names import DELETED_NAME, fold_name
from rushdeck.features.players.store import names
from rushdeck.features.players.store.players import (
    AccountRecord,
    NewToken,
    add_token,
    lock_account,
    require_account,
)
from rushdeck.features.players.tables import players, tokens
from rushdeck.features.races.store.mentions import erase_titles
from rushdeck.features.tournaments.store.own_data import erase_typed_text
from rushdeck.infra.common.identifiers import is_id
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import Account, AccountChange, ErrorCode, Refusal, TokenInfo

MAX_TOKENS = 50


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
    return require_account(conn, player_id).account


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
    revoke_tokens(conn, player_id, now, tokens.c.id != kept_token_id)
    return require_account(conn, player_id).account


def sign_in(conn: Connection, checked: AccountRecord, token: NewToken, now: int) -> None:
    """Add the token. If that makes too many, the oldest goes."""
    player_id = checked.player.id
    _require_same_password(conn, checked)
    if surplus := [held.id for held in list_tokens(conn, player_id, "")[MAX_TOKENS - 1 :]]:
        revoke_tokens(conn, player_id, now, tokens.c.id.in_(surplus))
    add_token(conn, player_id, token, now)


def list_tokens(conn: Connection, player_id: str, current_id: str) -> list[TokenInfo]:
    """Newest first."""
    theirs = select(tokens).where(tokens.c.player_id == player_id)
    return [
        TokenInfo(row.id, row.label, to_datetime(row.created_at), row.id == current_id)
        for row in conn.execute(theirs.order_by(tokens.c.created_at.desc(), tokens.c.id))
    ]


def revoke_token(conn: Connection, player_id: str, token_id: str, now: int) -> None:
    if not (is_id(token_id) and revoke_tokens(conn, player_id, now, tokens.c.id == token_id)):
        raise Refusal(ErrorCode.NOT_FOUND, "You have no token with that id.")


def revoke_tokens(conn: Connection, player_id: str, now: int, *which: ColumnElement[bool]) -> int:
    set_columns(conn, player_id, access_changed_at=now)
    return conn.execute(delete(tokens).where(tokens.c.player_id == player_id, *which)).rowcount


def delete_account(conn: Connection, player_id: str, now: int) -> None:
    """The row stays, with nothing personal in it, since the seats of others' races refer to it."""
    erase_titles(conn, player_id, now)
    gone = {
        "name": DELETED_NAME,
        "name_key": None,
        "password_hash": None,
        **names.lookup_columns(""),
    }
    set_columns(conn, player_id, deleted_at=now, seen_at=None, **gone)
    names.erase_withdrawn(conn, player_id)
    revoke_tokens(conn, player_id, now)
    erase_blocks(conn, player_id)
    erase_typed_text(conn, player_id)
    leave_all_clubs(conn, player_id)
    update_all_rows(conn, player_id)


def set_columns(conn: Connection, player_id: str, **values: object) -> None:
    conn.execute(update(players).where(players.c.id == player_id).values(values))


def _require_same_password(conn: Connection, checked: AccountRecord) -> None:
    if lock_account(conn, checked.player.id).password_hash != checked.password_hash:
        raise Refusal(ErrorCode.WRONG_PASSWORD, "The password has just been changed.")
