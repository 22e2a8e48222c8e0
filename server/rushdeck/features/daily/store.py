"""The daily challenge: making a day's deal, attempts at it, and the archive."""

from collections.abc import Callable, Mapping
from datetime import date

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from rushdeck.features.daily.model.views import daily_view
from rushdeck.features.daily.tables import attempts
from rushdeck.features.deals.store import dailies_beside, take_reserved_deal
from rushdeck.features.deals.tables import dailies
from rushdeck.features.fairplay.model.links import Origin
from rushdeck.features.fairplay.store.origins import record_origin
from rushdeck.features.leaderboards.model.scores import LeaderboardKey
from rushdeck.features.leaderboards.store import rank_counts
from rushdeck.features.leaderboards.store.pages import game_page
from rushdeck.features.races.model import lobby, views
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.model.seal import SharedDeal
from rushdeck.features.races.store.attempts import load_attempt
from rushdeck.features.races.store.read import load_races
from rushdeck.features.races.store.seen_deals import require_unseen
from rushdeck.features.races.store.shared_deals import daily_deals, shared_deal_of
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.replays.store.exports import Batch, read_batch
from rushdeck.infra.common.cursors import Int32, decode_cursor, encode_cursor
from rushdeck.infra.common.days import closes_at, day_of, one_day
from rushdeck.infra.db.advisory_locks import lock_name
from rushdeck.protocol import (
    BoardQuery,
    Daily,
    DailyPage,
    ErrorCode,
    PageQuery,
    Player,
    Refusal,
)
from rushdeck.rules import VARIANTS

MIDNIGHT_MARGIN_MS = 5000
"""Another process may see midnight this much sooner, and unseal the day."""

_ATTEMPTS = select(attempts.c.race_id).where(
    attempts.c.player_id == bindparam("player_id"),
    attempts.c.variant == bindparam("variant"),
    attempts.c.day.in_(bindparam("days")),
)
_INSERT_ATTEMPT = insert(attempts)
_HELD = select(dailies.c.variant, dailies.c.day).where(
    dailies.c.variant.in_(list(VARIANTS)), dailies.c.day.in_(bindparam("days"))
)


def make_daily(conn: Connection, variant: str, day: date) -> None:
    """Give the day its deal, unless another process has."""
    lock_name(conn, f"daily {variant}")
    if daily_deals.find(conn, variant, day) is None:
        daily_deals.add(conn, variant, take_reserved_deal(conn, variant), variant, day)


def variants_lacking(conn: Connection, day: date) -> list[str]:
    """The variants that have had a challenge, and have none for this day or a later one."""
    variants = select(dailies.c.variant).group_by(dailies.c.variant)
    return list(conn.scalars(variants.having(func.max(dailies.c.day) < day)))


def read_daily(conn: Connection, variant: str, day: date, today: date, viewer: str | None) -> Daily:
    shared = daily_deals.find(conn, variant, day)
    assert shared is not None, "A day's deal is never deleted."
    return _describe(conn, variant, {day: shared}, today, viewer)[0]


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
    deals = {row.day: shared_deal_of(row) for row in rows[: query.limit]}
    days = _describe(conn, variant, deals, today, viewer)
    more = len(rows) > query.limit
    return DailyPage(days, encode_cursor(days[-1].day.toordinal()) if more else None)


def attempt_today(
    conn: Connection,
    editor: RaceEditor,
    variant: str,
    player: Player,
    origin: Origin,
    race_id: str,
    clock: Callable[[], int],
) -> tuple[Race, bool] | None:
    """The player's one race of the day, and whether it is new. None if the day has no deal yet."""
    lock_name(conn, f"attempt {player.id}")
    now = clock()
    day = day_of(now)
    whose = {"player_id": player.id, "variant": variant, "day": day}
    if made := _attempt_ids(conn, variant, [day], player.id):
        if earlier := load_attempt(conn, made[0]):
            return earlier, False
        conn.execute(delete(attempts).filter_by(**whose))
    shared = daily_deals.lock_for_new_race(conn, variant, day)
    if shared is None:
        return None
    if shared.unsealed and closes_at(day) - now < MIDNIGHT_MARGIN_MS:
        message = "That day's challenge has just closed. Try again for the new one."
        raise Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=1)
    race = Race(
        id=race_id,
        # A clock that was ahead has published the deal. It keeps a streak, but is only practice.
        kind="custom" if shared.unsealed else "daily",
        custom_seed=shared.unsealed,
        variant=variant,
        day=day,
        capacity=1,
        creator_id=player.id,
        created_at=now,
        active_at=now,
        **shared.deal._asdict(),
    )
    require_unseen(conn, player.id, race)
    lobby.seat_player(race, player, now)
    lobby.ready(race, player.id, now)
    editor.add(conn, race, now)
    conn.execute(_INSERT_ATTEMPT, {**whose, "race_id": race.id})
    record_origin(conn, race, origin)
    return race, True


def closed_but_sealed(conn: Connection, today: date) -> list[tuple[str, date]]:
    closed = select(dailies.c.variant, dailies.c.day).where(
        ~dailies.c.unsealed, dailies.c.day < today
    )
    return [(variant, day) for variant, day in conn.execute(closed)]


def _describe(
    conn: Connection,
    variant: str,
    deals: Mapping[date, SharedDeal],
    today: date,
    viewer: str | None,
) -> list[Daily]:
    """`deals` are of days that follow each other among the game's challenges."""
    if not deals:
        return []
    own = {}
    if viewer:
        ids = _attempt_ids(conn, variant, list(deals), viewer)
        own = {r.day: views.summary(r, viewer) for r in load_races(conn, ids) if not r.is_void}
    days = sorted(deals)
    before, after = dailies_beside(conn, variant, days[0], days[-1], today)
    earlier = dict(zip(days, [before, *days], strict=False))
    later = dict(zip(days, [*days[1:], after], strict=True))
    held = {(row.variant, row.day) for row in conn.execute(_HELD, {"days": days})}
    described = []
    for day, shared in deals.items():
        leaderboard = LeaderboardKey.of_period(variant, one_day(day))
        entries = rank_counts.total(conn, leaderboard, flagged=True)
        has_winner = shared.unsealed and entries
        top = game_page(conn, leaderboard, BoardQuery(limit=1)).entries if has_winner else []
        winner = top[0] if top and top[0].foundation else None
        daily = daily_view(day, shared, entries, winner, own.get(day))
        daily.earlier, daily.later = earlier[day], later[day]
        daily.variants = [each for each in VARIANTS if day == today or (each, day) in held]
        described.append(daily)
    return described


def _attempt_ids(conn: Connection, variant: str, days: list[date], player_id: str) -> list[str]:
    return list(conn.scalars(_ATTEMPTS, {"player_id": player_id, "variant": variant, "days": days}))


def day_batch(conn: Connection, variant: str, day: date, after: object) -> Batch:
    page = select(attempts.c.race_id.label("place"), attempts.c.race_id).where(
        attempts.c.variant == variant, attempts.c.day == day
    )
    if after is not None:
        page = page.where(attempts.c.race_id > after)
    elif not (shared := daily_deals.find(conn, variant, day)) or not shared.unsealed:
        message = "A day's games are sealed until it has closed and its last attempt has ended."
        raise Refusal(ErrorCode.SEALED, message)
    batch = read_batch(conn, page.order_by(attempts.c.race_id))
    return batch._replace(races=[race for race in batch.races if race.policy.ranked])
