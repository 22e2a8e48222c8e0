"""Keeping a player's rows on the leaderboards true to their results, rating and account.

Every function works out the rows that the player has earned and stores the difference. So a
game's end, a strike, a ban and a rebuild all place a player in the same way.
"""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import Connection, bindparam, delete, insert, select

from rushdeck.features.leaderboards.model.scores import (
    Board,
    Result,
    Row,
    fastest_row,
    period_rows,
    rating_row,
    results_of,
)
from rushdeck.features.leaderboards.store import rank_counts as tallies
from rushdeck.features.leaderboards.store.results import add_results, daily_results, fastest_wins
from rushdeck.features.leaderboards.tables import board_rows
from rushdeck.features.players.store import Entrant, lock_entrants
from rushdeck.features.races.model.race import Race
from rushdeck.features.ratings.store import latest_steps
from rushdeck.infra.common.days import periods_of
from rushdeck.rules import DECK_SIZE, VARIANTS

_THEIRS = board_rows.c.player_id == bindparam("player_id")
_ROWS = select(*(board_rows.c[name] for name in Row._fields)).where(_THEIRS)
_ROWS_ON = _ROWS.where(board_rows.c.board.in_(bindparam("boards")))
_REMOVE = delete(board_rows).where(
    _THEIRS,
    board_rows.c.board == bindparam("board"),
    board_rows.c.stand_in == bindparam("stand_in"),
)


def record_race(conn: Connection, race: Race) -> None:
    """An end step: put a finished race's results and ratings on the leaderboards."""
    counted = results_of(race)
    if not (race.rated or counted):
        return
    entrants = lock_entrants(conn, (seat.player_id for seat in race.seats))
    for seat in race.seats if race.rated else ():
        if seat.player_id and not seat.provisional:
            place_rating(conn, entrants[seat.player_id], race.variant)
    add_results(conn, counted)
    for result in counted:
        place_result(conn, entrants[result.player_id], result)


def place_result(conn: Connection, entrant: Entrant, result: Result) -> None:
    """Follow a result that was just added or removed."""
    variant = result.variant
    boards: list[str] = []
    earned: list[Row] = []
    if result.day:
        periods = periods_of(result.day)
        boards += [Board.of_period(variant, period, entrant.bot).key for period in periods]
        first, last = min(p.first for p in periods), max(p.last for p in periods)
        rows = period_rows(daily_results(conn, [entrant.id], variant, first, last), entrant.bot)
        earned += [row for row in rows if row.board in boards]
    if result.foundation == DECK_SIZE:
        boards.append(Board(variant, "fastest", bots=entrant.bot).key)
        earned += _fastest_rows(conn, entrant, variant)
    _store(conn, entrant, earned, boards)


def place_rating(conn: Connection, entrant: Entrant, variant: str) -> None:
    board = Board(variant, "ratings", bots=entrant.bot)
    _store(conn, entrant, _rating_rows(conn, entrant, variant), [board.key])


def place_everywhere(conn: Connection, player_id: str) -> bool:
    """Return whether any row changed."""
    entrant = lock_entrants(conn, [player_id])[player_id]
    earned = []
    for variant in VARIANTS if entrant.on_boards else ():
        attempts = daily_results(conn, [player_id], variant, date.min, date.max)
        earned += period_rows(attempts, entrant.bot)
        earned += _fastest_rows(conn, entrant, variant) + _rating_rows(conn, entrant, variant)
    return _store(conn, entrant, earned, None)


def _fastest_rows(conn: Connection, entrant: Entrant, variant: str) -> list[Row]:
    wins = fastest_wins(conn, entrant.id, variant)
    return [fastest_row(win, entrant.bot, stand_in=win is not wins[0]) for win in wins]


def _rating_rows(conn: Connection, entrant: Entrant, variant: str) -> list[Row]:
    return [
        rating_row(variant, step.skill, step.race_id, entrant.bot)
        for step in latest_steps(conn, entrant.id, variant)
        if not step.skill.provisional
    ]


def _store(
    conn: Connection, entrant: Entrant, earned: Sequence[Row], boards: Sequence[str] | None
) -> bool:
    """Make `earned` the entrant's rows on these boards, or with None on all."""
    whose = {"player_id": entrant.id}
    found = conn.execute(_ROWS if boards is None else _ROWS_ON, {**whose, "boards": boards})
    stored, wanted = {Row(*row) for row in found}, set(earned if entrant.on_boards else ())
    stale, fresh = stored - wanted, wanted - stored
    if stale:
        conn.execute(_REMOVE, [{**whose, "board": r.board, "stand_in": r.stand_in} for r in stale])
    if fresh:
        conn.execute(insert(board_rows), [{**whose, **row._asdict()} for row in fresh])
    changes = tallies.Changes()
    changes.count(stale, -1)
    changes.count(fresh, +1)
    tallies.adjust(conn, changes.listed())
    return bool(stale or fresh)
