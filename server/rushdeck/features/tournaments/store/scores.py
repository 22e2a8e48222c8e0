"""Reading games and totals, and storing points, a bounded batch at a time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select, update

from rushdeck.features.players.tables import players
from rushdeck.features.races.tables import races, seats
from rushdeck.features.tournaments.model import lifecycle, scoring
from rushdeck.features.tournaments.model.outcomes import Outcome
from rushdeck.features.tournaments.model.scoring import Played, Score, Total
from rushdeck.features.tournaments.model.tournament import Tournament
from rushdeck.features.tournaments.store.read import HAS_ACCOUNT
from rushdeck.features.tournaments.store.write import editing
from rushdeck.features.tournaments.tables import entrants, games, tournaments

ROWS_PER_READ = 500
ROWS_PER_WRITE = 100

_TOTAL_COLUMNS = [*Score._fields, *(f"weakest_{name}" for name in Score._fields)]
NO_TOTAL = {**dict.fromkeys(_TOTAL_COLUMNS, 0), "scored_through": 0, "won": False}

_PLAYED = [seats.c[name] for name in Played._fields]
_GAMES = (
    select(games.c.player_id, games.c.points, races.c.finished_at, *_PLAYED)
    .join_from(games, seats)
    .join(races, races.c.id == seats.c.race_id)
    .where(games.c.tournament_id == bindparam("id"), games.c.round == bindparam("round"))
    .where(games.c.player_id > bindparam("after"))
    .order_by(games.c.player_id)
    .limit(ROWS_PER_READ)
)
_RESULTS = (
    select(games.c.player_id, games.c.round, games.c.points)
    .add_columns(seats.c.race_id, seats.c.number, seats.c.flagged, *_PLAYED)
    .join_from(games, seats)
    .where(games.c.tournament_id == bindparam("id"), games.c.round.in_(bindparam("rounds")))
    .where(games.c.player_id.in_(bindparam("player_ids")), ~seats.c.cancelled)
)
_AFTER = entrants.c.tournament_id == bindparam("id"), entrants.c.player_id > bindparam("after")
_TOTALS = (
    select(entrants.c.player_id, entrants.c.scored_through, *entrants.c[tuple(_TOTAL_COLUMNS)])
    .where(*_AFTER)
    .order_by(entrants.c.player_id)
)
_RANKED = (
    _TOTALS.add_columns(entrants.c.status, entrants.c.out_after, entrants.c.won)
    .join_from(entrants, players)
    .where(entrants.c.status.not_in(["pending", "kicked"]), HAS_ACCOUNT)
    .limit(ROWS_PER_READ)
)
_UNRANKED_AND_IN = (
    select(entrants.c.player_id, entrants.c.won)
    .join_from(entrants, players)
    .where(*_AFTER, entrants.c.out_after.is_(None), (entrants.c.status == "kicked") | ~HAS_ACCOUNT)
    .order_by(entrants.c.player_id)
    .limit(ROWS_PER_READ)
)
_REVISION = select(tournaments.c.revision).filter_by(id=bindparam("id"))
_UPDATE_GAME = (
    update(games)
    .filter_by(tournament_id=bindparam("id"), round=bindparam("number"), player_id=bindparam("who"))
    .where(games.c.points != bindparam("right"))
    .values(points=bindparam("right"))
)
"""Another process may be scoring the same round, and have stored them already."""
_UPDATE_ENTRANT = update(entrants).filter_by(
    tournament_id=bindparam("id"), player_id=bindparam("who")
)


class StaleScoring(Exception):
    """The scores have changed since this scoring began, or another process has finished it."""


class Game(NamedTuple):
    played: Played
    points: int
    finished_at: int | None


class Result(NamedTuple):
    played: Played
    points: int
    race_id: str
    seat: int
    flagged: bool


class Ranked(NamedTuple):
    """An entrant who has a place in the standings."""

    total: Total
    scored_through: int
    is_withdrawn: bool
    out_after: int | None
    won: bool


def read_games(conn: Connection, id: str, number: int, after: str) -> dict[str, Game]:
    """The next few of a round's, by player id."""
    rows = conn.execute(_GAMES, {"id": id, "round": number, "after": after}).all()
    return {who: Game(Played(*seat), points, ended_at) for who, points, ended_at, *seat in rows}


def read_ranked(conn: Connection, id: str, after: str) -> dict[str, Ranked]:
    """The next few, by player id."""
    rows = conn.execute(_RANKED, {"id": id, "after": after}).all()
    return {
        who: Ranked(_total_of(total), through, status == "withdrawn", out_after, won)
        for who, through, *total, status, out_after, won in rows
    }


def read_unranked(conn: Connection, id: str, after: str) -> dict[str, bool]:
    """The next few who are kicked, banned or deleted, and not yet out. Each with their `won`."""
    return dict(conn.execute(_UNRANKED_AND_IN, {"id": id, "after": after}).all())


def read_results(
    conn: Connection, id: str, numbers: Sequence[int], player_ids: Sequence[str]
) -> dict[str, dict[int, Result]]:
    """By player id, and then by round."""
    found: dict[str, dict[int, Result]] = defaultdict(dict)
    rows = conn.execute(_RESULTS, {"id": id, "rounds": numbers, "player_ids": player_ids}).all()
    for who, number, points, race_id, seat, flagged, *played in rows:
        found[who][number] = Result(Played(*played), points, race_id, seat, flagged)
    return found


def store_points(
    conn: Connection, tournament: Tournament, number: int, points: Mapping[str, int]
) -> None:
    _lock_unchanged(conn, tournament)
    of_round = {"id": tournament.id, "number": number}
    conn.execute(_UPDATE_GAME, [{**of_round, "who": who, "right": n} for who, n in points.items()])


def store_totals(conn: Connection, tournament: Tournament, after: str) -> tuple[str | None, int]:
    """For the next few entrants. Returns the last one's id, and how many totals changed."""
    _lock_unchanged(conn, tournament)
    numbers = [round.number for round in tournament.scored]
    some = _TOTALS.limit(ROWS_PER_WRITE // len(numbers))
    stored = conn.execute(some, {"id": tournament.id, "after": after}).all()
    results = read_results(conn, tournament.id, numbers, [row.player_id for row in stored])
    changed = []
    for who, through, *old in stored:
        scores = {number: Score.of(r.played, r.points) for number, r in results[who].items()}
        total = scoring.total(scores, tournament.counted_rounds)
        if total != _total_of(old) or (scores and through != numbers[-1]):
            values = zip(_TOTAL_COLUMNS, (*total.score, *total.weakest), strict=True)
            changed.append({"who": who, "scored_through": numbers[-1], **dict(values)})
    _update_entrants(conn, tournament, changed)
    return (stored[-1].player_id if stored else None), len(changed)


def store_outcomes(
    conn: Connection, tournament: Tournament, outcomes: Mapping[str, Outcome]
) -> None:
    _lock_unchanged(conn, tournament)
    rows = [{"who": who, "out_after": out, "won": won} for who, (out, won) in outcomes.items()]
    _update_entrants(conn, tournament, rows)


def finish_scoring(
    conn: Connection, scored: Tournament, last_game_ended_at: int | None, now: int
) -> None:
    with editing(conn, scored.id, now) as tournament:
        if tournament.revision != scored.revision:
            raise StaleScoring
        lifecycle.finish_scoring(tournament, last_game_ended_at, now)


def tournament_ids_after(conn: Connection, after: str) -> list[str]:
    following = select(tournaments.c.id).where(tournaments.c.id > after)
    return list(conn.scalars(following.order_by(tournaments.c.id).limit(ROWS_PER_READ)))


def _lock_unchanged(conn: Connection, tournament: Tournament) -> None:
    locked = _REVISION.with_for_update(key_share=True)
    if conn.scalar(locked, {"id": tournament.id}) != tournament.revision:
        raise StaleScoring


def _update_entrants(conn: Connection, tournament: Tournament, rows: list[dict[str, Any]]) -> None:
    if rows:
        conn.execute(_UPDATE_ENTRANT, [{"id": tournament.id, **row} for row in rows])


def _total_of(values: Sequence[int]) -> Total:
    return Total(Score(*values[:3]), Score(*values[3:]))
