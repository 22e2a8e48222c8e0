"""Summing a club's finished tournaments."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, case, func, select

from rushdeck.features.clubs.store.membership import require_member
from rushdeck.features.clubs.tables import members
from rushdeck.features.players.tables import players
from rushdeck.features.tournaments.store.read import HAS_ACCOUNT
from rushdeck.features.tournaments.tables import entrants, tournaments


class Record(NamedTuple):
    points: int = 0
    tournaments: int = 0
    wins: int = 0


def finished_between(
    conn: Connection, club_id: str, viewer: str, first: int, last: int
) -> dict[str, int]:
    """The ids of a club's tournaments, each with its `size`."""
    require_member(conn, club_id, viewer)
    size = tournaments.c.entrants + tournaments.c.pending + tournaments.c.departed
    found = select(tournaments.c.id, size).filter_by(club_id=club_id, status="finished")
    return dict(conn.execute(found.where(tournaments.c.list_at.between(first, last))).all())


def sum_records(conn: Connection, club_id: str, ids: Sequence[str]) -> dict[str, Record]:
    """By player id, for those who are still members."""
    sums = func.sum(entrants.c.points), func.count(), func.sum(case((entrants.c.won, 1), else_=0))
    is_member = select(members.c.role).filter_by(club_id=club_id, player_id=entrants.c.player_id)
    found = (
        select(entrants.c.player_id, *sums)
        .join_from(entrants, players)
        .where(entrants.c.tournament_id.in_(ids), entrants.c.status != "kicked")
        .where(entrants.c.points > 0, HAS_ACCOUNT, is_member.exists())
        .group_by(entrants.c.player_id)
    )
    return {player_id: Record(*record) for player_id, *record in conn.execute(found).all()}
