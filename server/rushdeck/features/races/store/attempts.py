"""A player's one race on a shared deal, in a daily or a window round. A void one is retried."""

from sqlalchemy import Connection, and_, select

from rushdeck.features.races.model.race import Race
from rushdeck.features.races.store.read import load_race
from rushdeck.features.races.tables import races, seats

IS_VOID = and_(
    seats.c.awaits_board,
    seats.c.status == "timed_out",
    seats.c.n == 1,
    select(races.c.outage).where(races.c.id == seats.c.race_id).scalar_subquery(),
)
"""As `Race.is_void`, for an attempt's seat."""


def load_attempt(conn: Connection, race_id: str | None) -> Race | None:
    """None if the player has yet to make their attempt, or may make it again."""
    race = load_race(conn, race_id) if race_id else None
    return None if race is None or race.is_void else race
