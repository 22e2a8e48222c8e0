"""Updating a player's leaderboard rows from their results, rating and account.

Every function works out the rows that the player has earned and stores the difference. So a
game's end, a strike, a ban and a rebuild all update them in the same way.
"""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import Connection, bindparam, delete, insert, select

from rushdeck.features.leaderboards.model.scores import (
    LeaderboardKey,
    LeaderboardRow,
    Result,
    fastest_row,
    period_rows,
    rating_row,
    results_of,
)
from rushdeck.features.leaderboards.store import rank_counts
from rushdeck.features.leaderboards.store.results import add_results, daily_results, fastest_wins
from rushdeck.features.leaderboards.tables import leaderboard_rows
from rushdeck.features.players.store.players import LockedPlayer, lock_players
from rushdeck.features.races.model.race import Race
from rushdeck.features.ratings.store import latest_steps
from rushdeck.infra.common.days import periods_of
from rushdeck.rules import DECK_SIZE, VARIANTS

_THEIRS = leaderboard_rows.c.player_id == bindparam("player_id")
_ROWS = select(*(leaderboard_rows.c[name] for name in LeaderboardRow._fields)).where(_THEIRS)
_ROWS_ON = _ROWS.where(leaderboard_rows.c.board.in_(bindparam("boards")))
_INSERT = insert(leaderboard_rows)
_REMOVE = delete(leaderboard_rows).where(
    _THEIRS,
    leaderboard_rows.c.board == bindparam("board"),
    leaderboard_rows.c.stand_in == bindparam("stand_in"),
)


def record_race(conn: Connection, race: Race) -> None:
    """An end step: put a finished race's results and ratings on the leaderboards."""
    counted = results_of(race)
    if not (race.rated or counted):
        return
    locked = lock_players(conn, (seat.player_id for seat in race.seats))
    for seat in race.seats if race.rated else ():
        if seat.player_id and not seat.provisional:
            update_rating_row(conn, locked[seat.player_id], race.variant)
    add_results(conn, counted)
    for result in counted:
        update_result_rows(conn, locked[result.player_id], result)


def update_result_rows(conn: Connection, player: LockedPlayer, result: Result) -> None:
    """Update the rows that a result affects, after it was added or removed."""
    variant = result.variant
    leaderboards: list[str] = []
    earned: list[LeaderboardRow] = []
    if result.day:
        periods = periods_of(result.day)
        leaderboards += [
            LeaderboardKey.of_period(variant, period, player.bot).text for period in periods
        ]
        first, last = min(p.first for p in periods), max(p.last for p in periods)
        rows = period_rows(daily_results(conn, [player.id], variant, first, last), player.bot)
        earned += [row for row in rows if row.board in leaderboards]
    if result.foundation == DECK_SIZE:
        leaderboards.append(LeaderboardKey(variant, "fastest", bots=player.bot).text)
        earned += _fastest_rows(conn, player, variant)
    _store(conn, player, earned, leaderboards)


def update_rating_row(conn: Connection, player: LockedPlayer, variant: str) -> None:
    leaderboard = LeaderboardKey(variant, "ratings", bots=player.bot)
    _store(conn, player, _rating_rows(conn, player, variant), [leaderboard.text])


def update_all_rows(conn: Connection, player_id: str) -> bool:
    """Update the player's rows on every leaderboard. Return whether any changed."""
    player = lock_players(conn, [player_id])[player_id]
    earned = []
    for variant in VARIANTS if player.on_leaderboards else ():
        attempts = daily_results(conn, [player_id], variant, date.min, date.max)
        earned += period_rows(attempts, player.bot)
        earned += _fastest_rows(conn, player, variant) + _rating_rows(conn, player, variant)
    return _store(conn, player, earned, None)


def _fastest_rows(conn: Connection, player: LockedPlayer, variant: str) -> list[LeaderboardRow]:
    wins = fastest_wins(conn, player.id, variant)
    return [fastest_row(win, player.bot, stand_in=win is not wins[0]) for win in wins]


def _rating_rows(conn: Connection, player: LockedPlayer, variant: str) -> list[LeaderboardRow]:
    return [
        rating_row(variant, step.skill, step.race_id, player.bot)
        for step in latest_steps(conn, player.id, variant)
        if not step.skill.provisional
    ]


def _store(
    conn: Connection,
    player: LockedPlayer,
    earned: Sequence[LeaderboardRow],
    leaderboards: Sequence[str] | None,
) -> bool:
    """Replace the player's rows on these leaderboards, or on all if None, with `earned`."""
    whose = {"player_id": player.id}
    found = conn.execute(
        _ROWS if leaderboards is None else _ROWS_ON, {**whose, "boards": leaderboards}
    )
    stored, wanted = (
        {LeaderboardRow(*row) for row in found},
        set(earned if player.on_leaderboards else ()),
    )
    stale, fresh = stored - wanted, wanted - stored
    if stale:
        conn.execute(_REMOVE, [{**whose, "board": r.board, "stand_in": r.stand_in} for r in stale])
    if fresh:
        conn.execute(_INSERT, [{**whose, **row._asdict()} for row in fresh])
    changes = rank_counts.Changes()
    changes.count(stale, -1)
    changes.count(fresh, +1)
    rank_counts.adjust(conn, changes.listed())
    return bool(stale or fresh)
