"""The daily challenge: making a day's deal, attempts at it, and unsealing it."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, insert, select, update

from rushdeck.domain import lobby, views
from rushdeck.domain.boards import Board
from rushdeck.domain.cursors import Int32, decode_cursor, encode_cursor
from rushdeck.domain.days import closes_at, day_of, one_day
from rushdeck.domain.race import Race
from rushdeck.domain.times import to_datetime
from rushdeck.protocol import BoardQuery, Daily, DailyPage, ErrorCode, PageQuery, Player, Refusal
from rushdeck.rules import VARIANTS, commitment
from rushdeck.store import tallies
from rushdeck.store.editing import add_race
from rushdeck.store.leaderboards import game_board
from rushdeck.store.locks import lock_name
from rushdeck.store.races import daily_deal, load_race, load_races
from rushdeck.store.reserve import take_reserved_deal
from rushdeck.store.tables.boards import attempts
from rushdeck.store.tables.races import dailies, races

_DAY = select(dailies).where(
    dailies.c.variant == bindparam("variant"), dailies.c.day == bindparam("day")
)
_HAS_DAY = _DAY.with_only_columns(dailies.c.day)
_DAY_SHARED = _DAY.with_for_update(read=True, key_share=True)
_ATTEMPTS = select(attempts.c.race_id).where(
    attempts.c.player_id == bindparam("player_id"),
    attempts.c.variant == bindparam("variant"),
    attempts.c.day.in_(bindparam("days")),
)


def make_daily(conn: Connection, variant: str, day: date) -> None:
    """Give the day its deal, unless another process has."""
    lock_name(conn, f"daily {variant}")
    if daily_deal(conn, variant, day) is None:
        deal = take_reserved_deal(conn, variant)._asdict()
        conn.execute(insert(dailies).values(variant=variant, day=day, unsealed=False, **deal))


def has_daily(conn: Connection, variant: str, day: date) -> bool:
    return conn.scalar(_HAS_DAY, {"variant": variant, "day": day}) is not None


def variants_lacking(conn: Connection, day: date) -> list[str]:
    """Those that have had a challenge, and have none for this day or a later one."""
    variants = select(dailies.c.variant).group_by(dailies.c.variant)
    return list(conn.scalars(variants.having(func.max(dailies.c.day) < day)))


def read_daily(conn: Connection, variant: str, day: date, viewer: str | None) -> Daily:
    return _describe(conn, conn.execute(_DAY, {"variant": variant, "day": day}).all(), viewer)[0]


def read_archive(
    conn: Connection, variant: str, today: date, query: PageQuery, viewer: str | None
) -> DailyPage:
    before = today.toordinal()
    if query.cursor is not None:
        before = max(1, min(before, *decode_cursor(query.cursor, tuple[Int32])))
    past = select(dailies).where(
        dailies.c.variant == variant, dailies.c.day < date.fromordinal(before)
    )
    rows = conn.execute(past.order_by(dailies.c.day.desc()).limit(query.limit + 1)).all()
    days = _describe(conn, rows[: query.limit], viewer)
    more = len(rows) > query.limit
    return DailyPage(days, encode_cursor(days[-1].day.toordinal()) if more else None)


def attempt_today(
    conn: Connection, variant: str, player: Player, race_id: str, clock: Callable[[], int]
) -> tuple[Race, bool] | None:
    """The player's one race of the day, and whether it is new. None if the day has no deal yet."""
    lock_name(conn, f"attempt {player.id}")
    now = clock()
    day = day_of(now)
    if made := _attempt_ids(conn, variant, [day], player.id):
        return load_race(conn, made[0]), False
    # Unsealing waits for this shared lock, and so it sees every attempt that got in.
    daily = conn.execute(_DAY_SHARED, {"variant": variant, "day": day}).first()
    if daily is None:
        return None
    if daily.unsealed:
        message = "That day's challenge has just closed. Try again for the new one."
        raise Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=1)
    race = Race(
        id=race_id,
        kind="daily",
        variant=variant,
        seed=daily.seed,
        solution=daily.solution,
        difficulty=daily.difficulty,
        day=day,
        capacity=1,
        creator_id=player.id,
        created_at=now,
        active_at=now,
    )
    lobby.seat_player(race, player, now)
    add_race(conn, race, now)
    row = {"player_id": player.id, "variant": variant, "day": day, "race_id": race.id}
    conn.execute(insert(attempts), row)
    return race, True


def closed_but_sealed(conn: Connection, today: date) -> list[tuple[str, date]]:
    closed = select(dailies.c.variant, dailies.c.day).where(
        ~dailies.c.unsealed, dailies.c.day < today
    )
    return [(variant, day) for variant, day in conn.execute(closed)]


def unseal(conn: Connection, variant: str, day: date) -> None:
    """For a day that has closed. It stays sealed if an attempt got in at the last moment."""
    conn.execute(_HAS_DAY.with_for_update(), {"variant": variant, "day": day})
    if not is_in_play(conn, variant, day):
        its_row = dailies.c.variant == variant, dailies.c.day == day
        conn.execute(update(dailies).where(*its_row).values(unsealed=True))


def is_in_play(conn: Connection, variant: str, day: date) -> bool:
    live = select(races.c.id).where(
        races.c.due_at.is_not(None),
        races.c.kind == "daily",
        races.c.variant == variant,
        races.c.day == day,
    )
    return conn.scalar(live.order_by(races.c.due_at).limit(1)) is not None


def _describe(conn: Connection, rows: Sequence[Row[Any]], viewer: str | None) -> list[Daily]:
    own = {}
    if rows and viewer:
        ids = _attempt_ids(conn, rows[0].variant, [row.day for row in rows], viewer)
        own = {race.day: views.summary(race, viewer) for race in load_races(conn, ids)}
    described = []
    for row in rows:
        board = Board.of_period(row.variant, one_day(row.day))
        entries = tallies.total(conn, board, flagged=True)
        has_winner = row.unsealed and entries
        top = game_board(conn, board, BoardQuery(limit=1)).entries if has_winner else []
        described.append(
            Daily(
                day=row.day,
                variant=row.variant,
                commitment=commitment(VARIANTS[row.variant], row.seed),
                closes_at=to_datetime(closes_at(row.day)),
                seed=row.seed if row.unsealed else None,
                solution=row.solution.split() if row.unsealed else None,
                difficulty=row.difficulty,
                entries=entries,
                winner=top[0] if top else None,
                attempt=own.get(row.day),
            )
        )
    return described


def _attempt_ids(conn: Connection, variant: str, days: list[date], player_id: str) -> list[str]:
    return list(conn.scalars(_ATTEMPTS, {"player_id": player_id, "variant": variant, "days": days}))
