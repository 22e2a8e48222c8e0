"""Issuing, listing and revoking a player's tokens."""

from sqlalchemy import ColumnElement, Connection, delete, select, update

from rushdeck.features.players.model.secrets import READ_HASH_PREFIX, TokenOrigin, inherited_origin
from rushdeck.features.players.store.players import Bearer, NewToken, add_token, lock_player
from rushdeck.features.players.tables import players, recovery_codes, sign_in_codes, tokens
from rushdeck.infra.common.identifiers import is_id
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import ErrorCode, Refusal, TokenInfo

MAX_TOKENS = 50
"""Of each kind, so that a busy site or script does not sign a player's own devices out."""

_NEWEST_FIRST = (tokens.c.created_at.desc(), tokens.c.id)


def issue_token(
    conn: Connection, player_id: str, token: NewToken, now: int, kept_id: str = ""
) -> None:
    """If that makes too many of its kind, the oldest goes. The player must be locked."""
    theirs = select(tokens).filter_by(player_id=player_id)
    alike = [
        row.id
        for row in conn.execute(theirs.order_by(tokens.c.id != kept_id, *_NEWEST_FIRST))
        if _kind(row.hash, row.origin) == _kind(token.hash, token.origin)
    ]
    if surplus := alike[MAX_TOKENS - 1 :]:
        revoke_tokens(conn, player_id, now, tokens.c.id.in_(surplus))
    add_token(conn, player_id, token, now)


def issue_for_bearer(conn: Connection, bearer: Bearer, token: NewToken, now: int) -> None:
    lock_bearer(conn, bearer)
    token = token._replace(origin=inherited_origin(bearer.origin))
    issue_token(conn, bearer.player.id, token, now, kept_id=bearer.token_id)


def lock_bearer(conn: Connection, bearer: Bearer) -> str:
    """Lock the player and return the token's hash. One that was just revoked leaves no heir."""
    lock_player(conn, bearer.player.id)
    held = select(tokens.c.hash).filter_by(player_id=bearer.player.id, id=bearer.token_id)
    token_hash: str | None = conn.scalar(held)
    if token_hash is None:
        raise Refusal(ErrorCode.UNAUTHORIZED, "That token has just been revoked.")
    return token_hash


def list_tokens(conn: Connection, player_id: str, current_id: str) -> list[TokenInfo]:
    theirs = select(tokens).filter_by(player_id=player_id).order_by(*_NEWEST_FIRST)
    return [
        TokenInfo(
            row.id,
            row.label,
            to_datetime(row.created_at),
            current=row.id == current_id,
            scope="read" if row.hash.startswith(READ_HASH_PREFIX) else "full",
        )
        for row in conn.execute(theirs)
    ]


def revoke_token(conn: Connection, player_id: str, token_id: str, now: int) -> None:
    if not (is_id(token_id) and revoke_tokens(conn, player_id, now, tokens.c.id == token_id)):
        raise Refusal(ErrorCode.NOT_FOUND, "You have no token with that id.")


def revoke_tokens(conn: Connection, player_id: str, now: int, *which: ColumnElement[bool]) -> int:
    """Their sign-in codes go with them."""
    conn.execute(update(players).filter_by(id=player_id).values(access_changed_at=now))
    return conn.execute(delete(tokens).where(tokens.c.player_id == player_id, *which)).rowcount


def revoke_access(conn: Connection, player_id: str, now: int, kept_id: str = "") -> None:
    """Revoke every token and code, but for one token and a recovery code that it made."""
    revoke_tokens(conn, player_id, now, tokens.c.id != kept_id)
    delete_sign_in_codes(conn, player_id)
    theirs = delete(recovery_codes).filter_by(player_id=player_id)
    conn.execute(theirs.where(recovery_codes.c.token_id != kept_id))
    conn.execute(update(tokens).filter_by(player_id=player_id).values(origin=None))


def delete_sign_in_codes(conn: Connection, player_id: str, *which: ColumnElement[bool]) -> None:
    """`which` may be about a code or about its token."""
    theirs = select(sign_in_codes.c.hash).join(tokens).where(tokens.c.player_id == player_id)
    conn.execute(delete(sign_in_codes).where(sign_in_codes.c.hash.in_(theirs.where(*which))))


def _kind(token_hash: str, origin: TokenOrigin | None) -> tuple[bool, bool]:
    return token_hash.startswith(READ_HASH_PREFIX), origin == "service"
