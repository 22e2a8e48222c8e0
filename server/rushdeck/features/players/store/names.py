"""Which names may be taken. A name that a player already has is never checked again."""

from collections.abc import Mapping

import unicodedata2
from sqlalchemy import Connection, Text, bindparam, delete, insert, select, update

from rushdeck.features.players.model.blocklist import text_to_search
from rushdeck.features.players.model.lookalikes import look_alike, skeleton
from rushdeck.features.players.model.names import fold_name, name_key
from rushdeck.features.players.model.reserved import require_not_reserved
from rushdeck.features.players.model.words import words_of
from rushdeck.features.players.tables import blocklist, players, withdrawn_names
from rushdeck.infra.db.advisory_locks import lock_name
from rushdeck.infra.db.dialects import insert_if_new
from rushdeck.protocol import ErrorCode, Refusal

ROWS_PER_BATCH = 100
MAX_SPELLED_LENGTH = 100
"""One ligature may spell 18 letters, and each is compared with the whole blocklist."""
MAX_PER_SKELETON = 100
"""Names that differ only in i and l. A new one is compared with each."""

_BLOCKED = select(blocklist.c.entry).where(
    bindparam("text", type_=Text).like(blocklist.c.pattern)
    | blocklist.c.pattern.in_(bindparam("whole"))
)
_ALIKE = select(players.c.name).where(
    players.c.name_skeleton == bindparam("skeleton"), players.c.id != bindparam("id")
)
_NAMESAKES = select(players.c.name).where(
    players.c.folded_name == bindparam("folded"), players.c.id != bindparam("id")
)
# Every row that lacks a skeleton lacks this too.
_WITHOUT_LOOKUPS = select(players.c.id).where(players.c.folded_name.is_(None))


def name_columns(name: str) -> dict[str, str]:
    return {"name": name, "name_key": name_key(name), **lookup_columns(name)}


def lookup_columns(name: str) -> dict[str, str]:
    """An older release leaves these as they were when it renames, so check what they find."""
    return {"name_skeleton": skeleton(name), "folded_name": fold_name(name)}


def name_taken(name: str) -> Refusal:
    return Refusal(ErrorCode.NAME_TAKEN, f"Somebody already plays as {name}.")


def require_available(conn: Connection, player_id: str, name: str) -> None:
    """Other spellings and look-alikes have no unique key, so they are locked until the commit."""
    if len(unicodedata2.normalize("NFKD", name)) > MAX_SPELLED_LENGTH:
        message = f"A name has at most {MAX_SPELLED_LENGTH} characters with ligatures spelled out."
        raise Refusal(ErrorCode.BAD_NAME, message)
    require_not_reserved(name)
    text, whole = text_to_search(name)
    if conn.scalar(_BLOCKED, {"text": text, "whole": whole}):
        raise Refusal(ErrorCode.BAD_NAME, "That name holds a word that this server does not allow.")
    folded = fold_name(name)
    lock_name(conn, f"name {folded}")
    namesakes = conn.scalars(_NAMESAKES, {"folded": folded, "id": player_id}).all()
    if folded in map(fold_name, namesakes):
        raise name_taken(name)
    require_no_look_alike(conn, player_id, name)


def require_no_look_alike(conn: Connection, player_id: str, name: str, old: str = "") -> None:
    """Those that the player's `old` name already had do not count."""
    lock_name(conn, f"skeleton {skeleton(name)}")
    similar = _ALIKE.limit(MAX_PER_SKELETON)
    others = conn.scalars(similar, {"skeleton": skeleton(name), "id": player_id}).all()
    if any(name_key(other) == name_key(name) for other in others):
        raise name_taken(name)
    had = skeleton(old) == skeleton(name)
    if (len(others) == MAX_PER_SKELETON and not had) or any(
        look_alike(other, name) and not (had and look_alike(other, old)) for other in others
    ):
        raise Refusal(ErrorCode.NAME_TAKEN, f"{name} looks too like another player's name.")


def require_not_withdrawn(conn: Connection, player_id: str, name: str) -> None:
    if any(_is_much_the_same(old, name) for old in withdrawn_from(conn, player_id)):
        raise Refusal(ErrorCode.BAD_NAME, "The operator has taken that name from you.")


def withdrawn_from(conn: Connection, player_id: str) -> list[str]:
    theirs = select(withdrawn_names.c.name).filter_by(player_id=player_id)
    return sorted(conn.scalars(theirs))


def withdraw(conn: Connection, player_id: str, name: str, *, given: str) -> None:
    """Giving a player an old name back lifts its withdrawal."""
    conn.execute(insert_if_new(conn, withdrawn_names), {"player_id": player_id, "name": name})
    lifted = [old for old in withdrawn_from(conn, player_id) if _is_much_the_same(old, given)]
    theirs = delete(withdrawn_names).filter_by(player_id=player_id)
    conn.execute(theirs.where(withdrawn_names.c.name.in_(lifted)))


def erase_withdrawn(conn: Connection, player_id: str) -> None:
    conn.execute(delete(withdrawn_names).filter_by(player_id=player_id))


def read_blocklist(conn: Connection) -> list[str]:
    return sorted(conn.scalars(select(blocklist.c.entry)))


def replace_blocklist(conn: Connection, patterns: Mapping[str, str]) -> None:
    """`patterns` are by entry."""
    conn.execute(delete(blocklist))
    if rows := [{"entry": entry, "pattern": pattern} for entry, pattern in patterns.items()]:
        conn.execute(insert(blocklist), rows)


def ids_without_lookups(conn: Connection) -> list[str]:
    return list(conn.scalars(_WITHOUT_LOOKUPS.limit(ROWS_PER_BATCH)))


def ids_after(conn: Connection, after: str) -> list[str]:
    following = select(players.c.id).where(players.c.id > after).order_by(players.c.id)
    return list(conn.scalars(following.limit(ROWS_PER_BATCH)))


def store_lookups(conn: Connection, player_ids: list[str]) -> int:
    """Returns how many were missing or wrong."""
    found = select(players).where(players.c.id.in_(player_ids)).order_by(players.c.id)
    wrong = [
        {"who": row.id, **right}
        for row in conn.execute(found.with_for_update(key_share=True)).all()
        if (right := lookup_columns(row.name if row.name_key else ""))
        != {"name_skeleton": row.name_skeleton, "folded_name": row.folded_name}
    ]
    if wrong:
        conn.execute(update(players).where(players.c.id == bindparam("who")), wrong)
    return len(wrong)


def _is_much_the_same(one: str, other: str) -> bool:
    """Whether they look alike, with or without their spaces and punctuation."""
    if fold_name(one) == fold_name(other):
        return True
    bare, other_bare = "".join(words_of(one)), "".join(words_of(other))
    return look_alike(one, other) or (bool(bare) and look_alike(bare, other_bare))
