"""Players, and the tokens that stand for them."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, insert, select

from rushdeck.domain.names import name_key
from rushdeck.protocol import ErrorCode, Player, Refusal
from rushdeck.store.dialects import upsert
from rushdeck.store.tables.players import players, tokens


class NewToken(NamedTuple):
    id: str
    hash: str
    label: str | None = None


class Bearer(NamedTuple):
    """Whoever holds a token."""

    player: Player
    token_id: str
    banned: bool


_BEARER = (
    select(players.c.id, players.c.name, players.c.bot, players.c.banned_at, tokens.c.id)
    .join_from(tokens, players)
    .where(tokens.c.hash == bindparam("hash"))
)


def add_player(conn: Connection, player: Player, token: NewToken, now: int) -> None:
    row = upsert(conn, players).values(
        id=player.id,
        name=player.name,
        name_key=name_key(player.name),
        bot=player.bot,
        created_at=now,
    )
    if conn.scalar(row.on_conflict_do_nothing().returning(players.c.id)) is None:
        raise name_taken(player.name)
    add_token(conn, player.id, token, now)


def name_taken(name: str) -> Refusal:
    return Refusal(ErrorCode.NAME_TAKEN, f"Somebody already plays as {name}.")


def add_token(conn: Connection, player_id: str, token: NewToken, now: int) -> None:
    conn.execute(insert(tokens), {**token._asdict(), "player_id": player_id, "created_at": now})


def find_bearer(conn: Connection, token_hash: str) -> Bearer | None:
    row = conn.execute(_BEARER, {"hash": token_hash}).first()
    if row is None:
        return None
    player_id, name, bot, banned_at, token_id = row
    return Bearer(Player(player_id, name, bot), token_id, banned=banned_at is not None)


def lock_player(conn: Connection, player_id: str) -> None:
    """Make one player's transactions take turns, without blocking rows that refer to them."""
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


class Entrant(NamedTuple):
    """A player whose lock this transaction holds."""

    id: str
    bot: bool
    on_boards: bool


_LOCK = (
    select(players.c.id, players.c.bot, players.c.banned_at, players.c.deleted_at)
    .where(players.c.id.in_(bindparam("ids")))
    .order_by(players.c.id)
    .with_for_update(key_share=True)
)


def lock_entrants(conn: Connection, player_ids: Iterable[str | None]) -> dict[str, Entrant]:
    """Players are locked after races, and in order of id."""
    rows = conn.execute(_LOCK, {"ids": [player_id for player_id in player_ids if player_id]})
    return {
        id_: Entrant(id_, bot, on_boards=banned_at is None and deleted_at is None)
        for id_, bot, banned_at, deleted_at in rows
    }
