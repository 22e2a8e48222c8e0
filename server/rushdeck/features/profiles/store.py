"""What a player has done: their totals, their races and their rating over time."""

from sqlalchemy import ColumnElement, Connection, case, func, select

from rushdeck.features.connections.store import shown_online
from rushdeck.features.daily.tables import attempts
from rushdeck.features.leaderboards.model.scores import Result
from rushdeck.features.leaderboards.store.results import fastest_wins, sealed_among
from rushdeck.features.players.model.names import fold_name, name_key
from rushdeck.features.players.store.players import require_account
from rushdeck.features.players.tables import SHOWN_NAME, players
from rushdeck.features.profiles.model import streak
from rushdeck.features.races.model.policy import kinds_where
from rushdeck.features.races.store.mentions import IS_WATCHABLE
from rushdeck.features.races.store.read import (
    IS_PUBLIC,
    RaceIds,
    count_seats,
    seats_of_player,
    unfinished_seats,
)
from rushdeck.features.races.tables import races, seats
from rushdeck.features.ratings.store import LAST_SEQUENCE, latest_steps, skill_of
from rushdeck.infra.common.cursors import Int64, decode_cursor, encode_cursor
from rushdeck.infra.common.days import day_of
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import (
    BestTime,
    FoundPlayer,
    HistoryQuery,
    PageQuery,
    Profile,
    Rating,
    RatingHistory,
    RatingPoint,
    VariantProfile,
)
from rushdeck.rules import VARIANTS

MAX_FOUND = 20
_LAST_CHARACTER = "\U0010ffff"


def read_profile(conn: Connection, player_id: str, now: int) -> Profile:
    record = require_account(conn, player_id)
    totals = _totals(conn, player_id)
    variants = []
    for variant in VARIANTS:
        days = select(attempts.c.day).where(
            attempts.c.player_id == player_id, attempts.c.variant == variant
        )
        best = next(iter(fastest_wins(conn, player_id, variant)), None)
        skill = skill_of(conn, player_id, variant)
        games, wins, firsts = totals.get(variant, (0, 0, 0))
        variants.append(
            VariantProfile(
                variant=variant,
                games=games,
                wins=wins,
                firsts=firsts,
                best_time=_best_time(conn, best) if best else None,
                streak=streak(conn.scalars(days.order_by(attempts.c.day)).all(), day_of(now)),
                rating=Rating(skill.rating, skill.provisional, skill.races)
                if skill.races
                else None,
            )
        )
    return Profile(
        record.shown,
        to_datetime(record.created_at),
        variants,
        online=bool(shown_online(conn, [player_id])),
        current_race=None if record.hides_presence else _current_race(conn, player_id),
    )


def find_players(conn: Connection, typed: str) -> list[FoundPlayer]:
    """Those whose names begin so, with an exact match first."""
    key, folded = name_key(typed), fold_name(typed)
    found = select(players.c.id, SHOWN_NAME, players.c.bot).where(players.c.banned_at.is_(None))
    # The key finds a player whom an older release has just named, and who has no folded name yet.
    matches = {
        row
        for column, start in ((players.c.name_key, key), (players.c.folded_name, folded))
        for row in conn.execute(
            found.where(column >= start, column < start + _LAST_CHARACTER)
            .order_by(column)
            .limit(MAX_FOUND)
        )
        if fold_name(row.name).startswith(folded)
    }
    rows = sorted(matches, key=lambda r: (name_key(r.name) != key, fold_name(r.name), r.id))
    del rows[MAX_FOUND:]
    online = shown_online(conn, [row.id for row in rows])
    return [FoundPlayer(id_, name, bot, online=id_ in online) for id_, name, bot in rows]


def read_history(
    conn: Connection, player_id: str, viewer: str | None, query: HistoryQuery
) -> RaceIds:
    """A page, newest first.

    An unlisted race's id is its invitation, so only the player sees those.
    """
    require_account(conn, player_id)
    page = seats_of_player(player_id)
    if viewer != player_id:
        page = page.where(races.c.status == "finished", IS_PUBLIC)
    if query.variant is not None:
        page = page.where(races.c.variant == query.variant)
    if query.cursor is not None:
        page = page.where(seats.c.id < decode_cursor(query.cursor, tuple[Int64])[0])
    rows = conn.execute(page.order_by(seats.c.id.desc()).limit(query.limit + 1)).all()
    cursor = encode_cursor(rows[-2].id) if len(rows) > query.limit else None
    return RaceIds(count_seats(conn, [row.race_id for row in rows[: query.limit]]), cursor)


def read_rating_history(
    conn: Connection, player_id: str, variant: str, query: PageQuery
) -> RatingHistory:
    require_account(conn, player_id)
    before = LAST_SEQUENCE if query.cursor is None else decode_cursor(query.cursor, tuple[Int64])[0]
    steps = latest_steps(conn, player_id, variant, query.limit + 1, before)
    points = [RatingPoint(to_datetime(s.at), s.skill.rating, s.race_id) for s in steps]
    more = len(steps) > query.limit
    return RatingHistory(points[: query.limit], encode_cursor(steps[-2].sequence) if more else None)


def _best_time(conn: Connection, best: Result) -> BestTime:
    sealed = bool(sealed_among(conn, [best.race_id]))
    return BestTime(best.time_ms, best.race_id, best.flagged, best.seat, sealed)


def _current_race(conn: Connection, player_id: str) -> str | None:
    is_public = races.c.listed | IS_WATCHABLE
    playing = unfinished_seats([player_id]).where(seats.c.status == "playing", is_public)
    row = conn.execute(playing.order_by(seats.c.id.desc()).limit(1)).first()
    return row.race_id if row else None


def _totals(conn: Connection, player_id: str) -> dict[str, tuple[int, int, int]]:
    """By variant: games, wins and first places, in races that have finished."""

    def count(condition: ColumnElement[bool]) -> ColumnElement[int]:
        return func.count(case((condition & ~seats.c.struck, 1)))

    is_whole_contest = races.c.kind.in_(kinds_where(lambda policy: not policy.scored_in_a_field))
    first = (
        (seats.c.rank == 1) & (seats.c.foundation > 0) & (races.c.capacity > 1) & is_whole_contest
    )
    query = (
        seats_of_player(player_id)
        .with_only_columns(
            races.c.variant, func.count(), count(seats.c.status == "won"), count(first)
        )
        .where(seats.c.rank.is_not(None))
        .group_by(races.c.variant)
    )
    return {variant: (games, wins, firsts) for variant, games, wins, firsts in conn.execute(query)}
