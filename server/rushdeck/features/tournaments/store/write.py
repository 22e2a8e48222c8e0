"""Changing a tournament, under its lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, delete, insert, update

from rushdeck.features.deals.tables import round_deals
from rushdeck.features.races.store.changes import log_rounds_change
from rushdeck.features.tournaments.model import lifecycle
from rushdeck.features.tournaments.model.tournament import Round, Tournament
from rushdeck.features.tournaments.store.read import (
    ROUND_COLUMNS,
    TOURNAMENT_COLUMNS,
    load_tournament,
    require_organiser,
)
from rushdeck.features.tournaments.tables import rounds, tournaments
from rushdeck.infra.db.database import notify

UNPLANNED = 2**61
"""In a list, a tournament with no time comes after those that have one."""


@dataclass(frozen=True)
class TournamentEdited:
    """The notice of a change to when a tournament next needs a sweep, or a deal."""

    due_at: int | None
    deal_due_at: int | None


def add_tournament(conn: Connection, tournament: Tournament) -> None:
    lifecycle.set_opening_times(tournament)
    conn.execute(insert(tournaments), row := _row(tournament))
    conn.execute(insert(rounds), [_round_row(tournament, round) for round in tournament.rounds])
    notify(conn, TournamentEdited(row["due_at"], row["deal_due_at"]))


@contextmanager
def editing(conn: Connection, id: str, now: int) -> Iterator[Tournament]:
    """Yield the tournament, locked, and then store what became of it."""
    tournament = load_tournament(conn, id, lock=True)
    before = replace(tournament, rounds=[copy(round) for round in tournament.rounds])
    yield tournament
    lifecycle.set_opening_times(tournament)
    _keep_deals(conn, before, tournament)
    old, new = _row(before), _row(tournament)
    if changes := {name: value for name, value in new.items() if value != old[name]}:
        conn.execute(update(tournaments).where(tournaments.c.id == id).values(changes))
    if changes.keys() & {"due_at", "deal_due_at"}:
        notify(conn, TournamentEdited(new["due_at"], new["deal_due_at"]))
    if changed := [round for round in before.rounds if round not in tournament.rounds]:
        numbers = [round.number for round in changed]
        conn.execute(delete(rounds).filter_by(tournament_id=id).where(rounds.c.number.in_(numbers)))
    if added := [round for round in tournament.rounds if round not in before.rounds]:
        conn.execute(insert(rounds), [_round_row(tournament, round) for round in added])
    if changed or added or "name" in changes:
        log_rounds_change(conn, id, now)


@contextmanager
def organising(conn: Connection, id: str, player_id: str, now: int) -> Iterator[Tournament]:
    """As `editing`, for the organiser alone."""
    with editing(conn, id, now) as tournament:
        require_organiser(conn, tournament, player_id)
        yield tournament


def _keep_deals(conn: Connection, before: Tournament, tournament: Tournament) -> None:
    """A round that is replaced keeps its deal, so a commitment changes only with the variant."""
    for old in before.rounds:
        if old.deal is None or old.phase != "scheduled":
            continue
        if old.number <= len(tournament.rounds) and tournament.variant == before.variant:
            tournament.round(old.number).deal = old.deal
            continue
        conn.execute(delete(round_deals).filter_by(tournament_id=tournament.id, round=old.number))
        for round in tournament.rounds[old.number - 1 : old.number]:
            round.deal = None


def _row(tournament: Tournament) -> dict[str, Any]:
    due = lifecycle.due(tournament)
    return {
        **{name: getattr(tournament, name) for name in TOURNAMENT_COLUMNS},
        "list_at": tournament.finished_at or tournament.rounds[0].opens_at or UNPLANNED,
        "due_at": due.at,
        "awaits_games": due.awaits_games,
        "deal_due_at": lifecycle.deal_due_at(tournament),
    }


def _round_row(tournament: Tournament, round: Round) -> dict[str, Any]:
    return {"tournament_id": tournament.id, **{n: getattr(round, n) for n in ROUND_COLUMNS}}
