"""Finding the bots and ghosts that are due to move."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, exists, func, select, update

from rushdeck.features.races.tables import races, seats
from rushdeck.protocol import Strength


class Opponent(NamedTuple):
    seat_id: int
    number: int
    n: int
    strength: Strength | None
    ghost_of: int | None
    race_id: str
    variant: str
    seed: str
    starts_at: int
    ends_at: int
    """Both in steady time."""
    has_audience: bool
    """Whether a person is still playing, or the race is `open` and so for showing."""


_PERSON = seats.alias("person")
_PERSON_PLAYS = exists().where(
    _PERSON.c.race_id == seats.c.race_id, _PERSON.c.kind == "player", _PERSON.c.status == "playing"
)
_DUE = (
    select(seats.c.id, seats.c.number, seats.c.n, seats.c.strength, seats.c.ghost_of)
    .add_columns(seats.c.race_id, races.c.variant, races.c.seed)
    .add_columns(*(at + races.c.clock_shift_ms for at in (races.c.starts_at, races.c.ends_at)))
    .add_columns(races.c.open | _PERSON_PLAYS)
    .join_from(seats, races)
    .where(seats.c.acts_at <= bindparam("now"), seats.c.id.not_in(bindparam("busy")))
    .order_by(seats.c.acts_at)
    .limit(bindparam("most"))
)
_FIRST = select(func.min(seats.c.acts_at)).where(seats.c.acts_at.is_not(None))
_NEXT = _FIRST.where(seats.c.acts_at > bindparam("now"))
_UNLOCKED = (
    select(seats.c.id)
    .where(seats.c.id.in_(bindparam("ids")))
    .with_for_update(key_share=True, skip_locked=True)
)
_RESCHEDULE = update(seats).where(seats.c.id == bindparam("row_id"), seats.c.status == "playing")


def due_opponents(
    conn: Connection, now: int, most: int, busy: list[int]
) -> tuple[list[Opponent], int | None]:
    """Those not `busy` that have waited longest, and when the next of the others is due."""
    first_at = conn.scalar(_FIRST)
    if first_at is None or first_at > now:  # All that an idle server ever asks.
        return [], first_at
    due = [
        Opponent._make(row) for row in conn.execute(_DUE, {"now": now, "most": most, "busy": busy})
    ]
    return due, conn.scalar(_NEXT, {"now": now})


def reschedule(conn: Connection, acts_at: Mapping[int, int]) -> None:
    """Set when each seat next acts. One that is locked stays due."""
    ids = conn.scalars(_UNLOCKED, {"ids": list(acts_at)}).all()
    if ids:
        conn.execute(_RESCHEDULE, [{"row_id": id_, "acts_at": acts_at[id_]} for id_ in ids])
