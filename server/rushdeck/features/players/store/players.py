"""Players, and the tokens that stand for them."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, bindparam, func, insert, select, update

from rushdeck.features.players.model.bans import BanTerms
from rushdeck.features.players.model.names import BANNED_NAME, fold_name, name_key, tidy_name
from rushdeck.features.players.model.secrets import READ_HASH_PREFIX, SERVICE_ORIGINS, TokenOrigin
from rushdeck.features.players.store.names import name_columns, name_taken, require_available
from rushdeck.features.players.tables import SHOWN_NAME, players, tokens
from rushdeck.infra.common.identifiers import is_id
from rushdeck.infra.common.text import is_printable
from rushdeck.infra.common.times import to_datetime
from rushdeck.infra.db.dialects import insert_if_new
from rushdeck.protocol import Account, ErrorCode, Player, Refusal


class NewToken(NamedTuple):
    id: str
    hash: str
    label: str | None = None
    origin: TokenOrigin | None = None


class Bearer(NamedTuple):
    """Whoever holds a token."""

    player: Player
    token_id: str
    ban: BanTerms | None
    is_moderator: bool
    seen_at: int
    read_only: bool
    origin: TokenOrigin | None

    @property
    def recovered(self) -> bool:
        """Whether a recovery code bought the token, which then stands in for the password."""
        return self.origin == "recovery"

    @property
    def is_from_service(self) -> bool:
        return self.origin in SERVICE_ORIGINS


SEEN_AT = func.coalesce(players.c.seen_at, players.c.created_at)
IS_MODERATOR = players.c.is_moderator & players.c.password_hash.is_not(None)
"""A moderator who loses their password is none until they have set another."""
_BEARER = (
    select(*players.c["id", "name", "bot", "banned_at", "ban_reason", "ban_ends_at"])
    .add_columns(IS_MODERATOR.label("is_moderator"), SEEN_AT.label("seen_at"))
    .add_columns(tokens.c.id.label("token_id"), tokens.c.origin)
    .join_from(tokens, players)
    .where(tokens.c.hash == bindparam("hash"))
)


def add_player(conn: Connection, player: Player, token: NewToken, now: int) -> None:
    require_available(conn, player.id, player.name)
    row = insert_if_new(conn, players).values(
        id=player.id, bot=player.bot, created_at=now, **name_columns(player.name)
    )
    if conn.scalar(row.returning(players.c.id)) is None:
        raise name_taken(player.name)
    add_token(conn, player.id, token, now)


def store_seen_at(conn: Connection, player_ids: Sequence[str], now: int) -> None:
    """One whose row is locked is left for their next request."""
    rows = select(players.c.id).where(players.c.id.in_(player_ids))
    free = conn.scalars(rows.with_for_update(key_share=True, skip_locked=True)).all()
    conn.execute(update(players).where(players.c.id.in_(free)).values(seen_at=now))


def add_token(conn: Connection, player_id: str, token: NewToken, now: int) -> None:
    conn.execute(insert(tokens), {**token._asdict(), "player_id": player_id, "created_at": now})


def find_bearer(conn: Connection, token_hash: str) -> Bearer | None:
    row = conn.execute(_BEARER, {"hash": token_hash}).first()
    if row is None:
        return None
    return Bearer(
        Player(row.id, row.name, row.bot),
        row.token_id,
        _ban_of(row),
        row.is_moderator,
        row.seen_at,
        read_only=token_hash.startswith(READ_HASH_PREFIX),
        origin=row.origin,
    )


def _ban_of(row: Row[Any]) -> BanTerms | None:
    return None if row.banned_at is None else BanTerms(row.ban_reason, row.ban_ends_at)


def lock_player(conn: Connection, player_id: str) -> None:
    """Serialise one player's transactions, without blocking rows that refer to them."""
    row = select(players.c.id).where(players.c.id == player_id)
    conn.execute(row.with_for_update(key_share=True))


def access_changed_since(conn: Connection, since: int) -> list[str]:
    return list(conn.scalars(select(players.c.id).where(players.c.access_changed_at >= since)))


def able_to_play(conn: Connection, player_ids: list[str]) -> set[str]:
    """Those who are neither banned nor deleted."""
    able = select(players.c.id).where(
        players.c.id.in_(player_ids), players.c.banned_at.is_(None), players.c.deleted_at.is_(None)
    )
    return set(conn.scalars(able))


def players_with_ids(conn: Connection, player_ids: Collection[str]) -> dict[str, Player]:
    found = select(players.c.id, SHOWN_NAME, players.c.bot).where(players.c.id.in_(player_ids))
    return {row.id: Player(*row) for row in conn.execute(found)}


class LockedPlayer(NamedTuple):
    """A player whose lock this transaction holds."""

    id: str
    bot: bool
    on_leaderboards: bool


_LOCK = (
    select(players.c.id, players.c.bot, players.c.banned_at, players.c.deleted_at)
    .where(players.c.id.in_(bindparam("ids")))
    .order_by(players.c.id)
    .with_for_update(key_share=True)
)


def lock_players(conn: Connection, player_ids: Iterable[str | None]) -> dict[str, LockedPlayer]:
    """Players are locked after races, and in order of id."""
    rows = conn.execute(_LOCK, {"ids": [player_id for player_id in player_ids if player_id]})
    return {
        id_: LockedPlayer(id_, bot, on_leaderboards=banned_at is None and deleted_at is None)
        for id_, bot, banned_at, deleted_at in rows
    }


class AccountRecord(NamedTuple):
    """An account that has not been deleted, as the server knows it."""

    player: Player
    password_hash: str | None
    created_at: int
    ban: BanTerms | None
    is_moderator: bool
    hides_presence: bool
    refuses_strangers: bool
    seen_at: int

    @property
    def shown(self) -> Player:
        """The player as others see them."""
        return Player(self.player.id, BANNED_NAME, self.player.bot) if self.ban else self.player

    @property
    def account(self) -> Account:
        return Account(
            self.player,
            self.password_hash is not None,
            to_datetime(self.created_at),
            show_presence=not self.hides_presence,
            invitations_from="rivals" if self.refuses_strangers else "anybody",
            moderator=self.is_moderator and self.password_hash is not None,
        )


def require_account(conn: Connection, player_id: str) -> AccountRecord:
    record = account_with_id(conn, player_id)
    if record is None:
        raise Refusal(ErrorCode.NOT_FOUND, "There is no player with that id.")
    return record


def account_with_id(conn: Connection, player_id: str) -> AccountRecord | None:
    return _find(conn, players.c.id == player_id) if is_id(player_id) else None


def account_named(conn: Connection, typed: str) -> AccountRecord | None:
    """Of players whom an older release gave one name in two spellings, each has their own."""
    key, folded = name_key(tidy_name(typed)), fold_name(typed)
    if not is_printable(folded):  # No name is, and PostgreSQL would fail on some.
        return None
    if exact := _find(conn, players.c.name_key == key):
        return exact
    namesakes = select(players.c.id, players.c.name).where(players.c.folded_name == folded)
    oldest_first = namesakes.order_by(players.c.created_at, players.c.id)
    for player_id, name in conn.execute(oldest_first).all():
        if fold_name(name) == folded:
            return account_with_id(conn, player_id)
    return None


def lock_account(conn: Connection, player_id: str) -> AccountRecord:
    """Lock and read, so that a later write cannot land on a deleted account."""
    lock_player(conn, player_id)
    return require_account(conn, player_id)


def _find(conn: Connection, which: ColumnElement[bool]) -> AccountRecord | None:
    row = conn.execute(select(players).where(which, players.c.deleted_at.is_(None))).first()
    if row is None:
        return None
    player = Player(row.id, row.name, row.bot)
    return AccountRecord(
        player,
        row.password_hash,
        row.created_at,
        _ban_of(row),
        row.is_moderator,
        row.hides_presence,
        row.refuses_strangers,
        row.seen_at or row.created_at,
    )
