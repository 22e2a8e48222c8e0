"""Which names may be taken. A name that a player already has is never checked again."""

from collections.abc import Mapping

from sqlalchemy import Connection, Text, bindparam, delete, insert, or_, select, update

from rushdeck.features.players.model import lookalikes
from rushdeck.features.players.model.lookalikes import skeleton
from rushdeck.features.players.model.names import name_key
from rushdeck.features.players.tables import blocklist, players, withdrawn_names
from rushdeck.infra.db.dialects import upsert
from rushdeck.protocol import ErrorCode, Refusal

ROWS_PER_BATCH = 100

_SPLITS = ("words", "joined", "parts")
_BLOCKED = select(blocklist.c.entry).where(
    or_(*(bindparam(split, type_=Text).like(blocklist.c.pattern) for split in _SPLITS))
)
_ALIKE = select(players.c.name).where(
    players.c.name_skeleton == bindparam("skeleton"), players.c.id != bindparam("id")
)
_WITHOUT_SKELETON = select(players.c.id).where(players.c.name_skeleton.is_(None))


def name_columns(name: str) -> dict[str, str]:
    return {"name": name, "name_key": name_key(name), "name_skeleton": skeleton(name)}


def name_taken(name: str) -> Refusal:
    return Refusal(ErrorCode.NAME_TAKEN, f"Somebody already plays as {name}.")


def require_available(conn: Connection, player_id: str, name: str) -> None:
    """The unique key has the last word on equal names."""
    own = skeleton(name)
    lookalikes.require_not_reserved(name)
    splits = dict(zip(_SPLITS, lookalikes.spaced_words(name), strict=True))
    if conn.scalar(_BLOCKED, splits):
        raise Refusal(ErrorCode.BAD_NAME, "That name holds a word that this server does not allow.")
    for other in conn.scalars(_ALIKE, {"skeleton": own, "id": player_id}).all():
        if name_key(other) == name_key(name):
            raise name_taken(name)
        if skeleton(other) == own:  # An older release may have renamed or deleted its player.
            raise Refusal(ErrorCode.NAME_TAKEN, f"{name} looks too like another player's name.")


def require_not_withdrawn(conn: Connection, player_id: str, name: str) -> None:
    if skeleton(name) in map(skeleton, withdrawn_from(conn, player_id)):
        raise Refusal(ErrorCode.BAD_NAME, "The operator has taken that name from you.")


def withdrawn_from(conn: Connection, player_id: str) -> list[str]:
    theirs = select(withdrawn_names.c.name).filter_by(player_id=player_id)
    return sorted(conn.scalars(theirs))


def withdraw(conn: Connection, player_id: str, name: str, *, given: str) -> None:
    """Giving a player an old name back lifts its withdrawal."""
    row = upsert(conn, withdrawn_names).values(player_id=player_id, name=name)
    conn.execute(row.on_conflict_do_nothing())
    lifted = [old for old in withdrawn_from(conn, player_id) if skeleton(old) == skeleton(given)]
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


def ids_without_skeleton(conn: Connection) -> list[str]:
    return list(conn.scalars(_WITHOUT_SKELETON.limit(ROWS_PER_BATCH)))


def ids_after(conn: Connection, after: str) -> list[str]:
    following = select(players.c.id).where(players.c.id > after).order_by(players.c.id)
    return list(conn.scalars(following.limit(ROWS_PER_BATCH)))


def store_skeletons(conn: Connection, player_ids: list[str]) -> int:
    """Returns how many were missing or wrong."""
    found = select(players).where(players.c.id.in_(player_ids)).order_by(players.c.id)
    wrong = [
        {"who": row.id, "name_skeleton": right}
        for row in conn.execute(found.with_for_update(key_share=True)).all()
        if row.name_skeleton != (right := skeleton(row.name) if row.name_key else "")
    ]
    if wrong:
        conn.execute(update(players).where(players.c.id == bindparam("who")), wrong)
    return len(wrong)
