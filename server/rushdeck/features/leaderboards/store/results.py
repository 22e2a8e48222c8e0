"""The results that count for a leaderboard."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import Connection, bindparam, delete, insert, select

from rushdeck.features.deals.tables import dailies
from rushdeck.features.leaderboards.model.scores import Result
from rushdeck.features.leaderboards.tables import results
from rushdeck.features.races.store.shared_deals import daily_deals
from rushdeck.features.races.tables import races
from rushdeck.rules import DECK_SIZE

_RESULTS = select(*(results.c[name] for name in Result._fields))
_FASTEST = (
    _RESULTS.where(
        results.c.player_id == bindparam("player_id"),
        results.c.variant == bindparam("variant"),
        results.c.foundation == DECK_SIZE,
        results.c.flagged == bindparam("flagged"),
    )
    .order_by(results.c.time_ms, results.c.race_id)
    .limit(1)
)
_DAILY = _RESULTS.where(
    results.c.player_id.in_(bindparam("player_ids")),
    results.c.variant == bindparam("variant"),
    results.c.day.between(bindparam("first"), bindparam("last")),
).order_by(results.c.player_id, results.c.day)
_INSERT = insert(results)
_SEALED = (
    select(races.c.id)
    .join(dailies, daily_deals.is_played_by_race)
    .where(races.c.id.in_(bindparam("ids")), ~dailies.c.unsealed)
)


def add_results(conn: Connection, new: Sequence[Result]) -> None:
    if new:
        conn.execute(_INSERT, [result._asdict() for result in new])


def remove_results(conn: Connection, race_id: str) -> None:
    conn.execute(delete(results).where(results.c.race_id == race_id))


def results_of_race(conn: Connection, race_id: str) -> list[Result]:
    query = _RESULTS.where(results.c.race_id == race_id).order_by(results.c.seat)
    return [Result(*row) for row in conn.execute(query)]


def sealed_among(conn: Connection, race_ids: Sequence[str | None]) -> set[str]:
    """The races whose replays are sealed. Of those that count, only a daily's can be."""
    return set(conn.scalars(_SEALED, {"ids": race_ids}))


def daily_results(
    conn: Connection, player_ids: Sequence[str], variant: str, first: date, last: date
) -> list[Result]:
    wanted = {"player_ids": player_ids, "variant": variant, "first": first, "last": last}
    return [Result(*row) for row in conn.execute(_DAILY, wanted)]


def fastest_wins(conn: Connection, player_id: str, variant: str) -> list[Result]:
    """The player's best win and then, if that one is flagged, their best that is not."""
    wanted = {"player_id": player_id, "variant": variant}
    clean, flagged = (
        [Result(*row) for row in conn.execute(_FASTEST, {**wanted, "flagged": mark})]
        for mark in (False, True)
    )
    if flagged and (not clean or flagged[0].time_ms < clean[0].time_ms):
        return flagged + clean
    return clean
