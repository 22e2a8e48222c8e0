"""Sign-in codes and recovery codes, each of which buys one token."""

from sqlalchemy import Connection, delete, insert, select

from rushdeck.features.players.model.secrets import RETRY_HASH_PREFIX, TokenOrigin, inherited_origin
from rushdeck.features.players.store.players import (
    Bearer,
    NewToken,
    account_with_id,
    lock_player,
)
from rushdeck.features.players.store.tokens import (
    delete_sign_in_codes,
    issue_token,
    lock_bearer,
    revoke_tokens,
)
from rushdeck.features.players.tables import recovery_codes, sign_in_codes, tokens
from rushdeck.infra.common.days import DAY_MS
from rushdeck.protocol import ErrorCode, Player, Refusal

SIGN_IN_CODE_LIFE_MS = 600_000
RECOVERY_RETRY_LIFE_MS = 7 * DAY_MS
"""Long, since a guest whose answer was lost has no other way in."""
MAX_CODES_PER_TOKEN = 5
EXPIRED_PER_WRITE = 500

_IS_RETRY = sign_in_codes.c.hash.startswith(RETRY_HASH_PREFIX)


def add_sign_in_code(conn: Connection, bearer: Bearer, code_hash: str, now: int) -> int:
    """Returns when it expires. If that makes too many, the oldest goes."""
    token_hash, codes = lock_bearer(conn, bearer), sign_in_codes.c
    held = select(codes.hash).filter_by(token_hash=token_hash).order_by(codes.expires_at.desc())
    surplus = held.where(~_IS_RETRY).offset(MAX_CODES_PER_TOKEN - 1)
    conn.execute(delete(sign_in_codes).where(codes.hash.in_(surplus)))
    expires_at = now + SIGN_IN_CODE_LIFE_MS
    _add_code(conn, code_hash, token_hash, expires_at)
    return expires_at


def replace_recovery_code(conn: Connection, bearer: Bearer, code_hash: str, now: int) -> None:
    lock_bearer(conn, bearer)
    delete_sign_in_codes(conn, bearer.player.id, _IS_RETRY, tokens.c.origin == "recovery")
    conn.execute(delete(recovery_codes).filter_by(player_id=bearer.player.id))
    row = {"player_id": bearer.player.id, "token_id": bearer.token_id}
    conn.execute(insert(recovery_codes).values(hash=code_hash, created_at=now, **row))


def recovery_code_made_at(conn: Connection, player_id: str) -> int | None:
    row = conn.execute(select(recovery_codes).filter_by(player_id=player_id)).first()
    return row.created_at if row else None


def redeem(
    conn: Connection, code_hash: str, retry_hash: str | None, token: NewToken, now: int
) -> Player:
    """Exchange a code for the token.

    `retry_hash` is stored as a code of the new token's, so that a client whose answer was lost can
    ask again. Nobody else can: it takes a secret of that client's as well as the code.
    """
    owner = select(recovery_codes.c.player_id).filter_by(hash=code_hash)
    issuers = (
        select(tokens.c.player_id, tokens.c.id, tokens.c.origin, sign_in_codes.c.hash)
        .join_from(sign_in_codes, tokens)
        .where(sign_in_codes.c.hash.in_([code_hash, retry_hash]), sign_in_codes.c.expires_at > now)
    )
    player = _lock_owner(conn, conn.scalar(owner) or conn.scalar(issuers))
    # Read again under the lock, for which a retry may have waited behind its first request.
    origin: TokenOrigin | None
    if conn.execute(delete(recovery_codes).filter_by(hash=code_hash)).rowcount:
        origin = "recovery"
    elif (issuer := conn.execute(issuers).first()) is None:
        raise _wrong_code()
    elif issuer.hash == retry_hash:
        revoke_tokens(conn, player.id, now, tokens.c.id == issuer.id)
        origin = issuer.origin
    else:
        delete_codes(conn, [issuer.hash])
        origin = inherited_origin(issuer.origin)
    issue_token(conn, player.id, token._replace(origin=origin), now)
    if retry_hash:
        life_ms = RECOVERY_RETRY_LIFE_MS if origin == "recovery" else SIGN_IN_CODE_LIFE_MS
        _add_code(conn, retry_hash, token.hash, now + life_ms)
    return player


def expired_codes(conn: Connection, now: int) -> list[str]:
    expired = select(sign_in_codes.c.hash).where(sign_in_codes.c.expires_at <= now)
    return list(conn.scalars(expired.limit(EXPIRED_PER_WRITE)))


def delete_codes(conn: Connection, hashes: list[str]) -> None:
    conn.execute(delete(sign_in_codes).where(sign_in_codes.c.hash.in_(hashes)))


def _add_code(conn: Connection, code_hash: str, token_hash: str, expires_at: int) -> None:
    row = {"hash": code_hash, "token_hash": token_hash, "expires_at": expires_at}
    conn.execute(insert(sign_in_codes), row)


def _lock_owner(conn: Connection, player_id: str | None) -> Player:
    if player_id is None:
        raise _wrong_code()
    lock_player(conn, player_id)
    record = account_with_id(conn, player_id)
    if record is None:
        raise _wrong_code()
    if record.ban:
        raise record.ban.refusal()
    return record.player


def _wrong_code() -> Refusal:
    return Refusal(ErrorCode.WRONG_CODE, "That code is wrong, has been used, or has expired.")
