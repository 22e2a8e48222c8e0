"""Loading a tournament, and who may read or organise it."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, bindparam, exists, or_, select

from rushdeck.features.clubs.model import MANAGERS
from rushdeck.features.clubs.store.membership import require_member
from rushdeck.features.clubs.tables import members
from rushdeck.features.deals.tables import round_deals
from rushdeck.features.players.tables import players
from rushdeck.features.races.store.shared_deals import shared_deal_of
from rushdeck.features.tournaments.model.tournament import Round, Tournament, no_such_tournament
from rushdeck.features.tournaments.tables import entrants, rounds, tournaments
from rushdeck.infra.common.identifiers import is_id
from rushdeck.protocol import ErrorCode, Refusal

TOURNAMENT_COLUMNS = [field.name for field in fields(Tournament) if field.name in tournaments.c]
ROUND_COLUMNS = [field.name for field in fields(Round) if field.name in rounds.c]

IS_UNFINISHED = tournaments.c.status.in_(["scheduled", "running"])
HAS_ACCOUNT = and_(players.c.banned_at.is_(None), players.c.deleted_at.is_(None))
MAY_PLAY: ColumnElement[bool] = and_(
    entrants.c.status == "entered",
    entrants.c.out_after.is_(None),
    or_(
        tournaments.c.club_id.is_(None),
        exists().where(
            members.c.club_id == tournaments.c.club_id, members.c.player_id == entrants.c.player_id
        ),
    ),
)
"""Of `entrants` joined to `tournaments`."""

TOURNAMENTS = select(*(tournaments.c[name] for name in TOURNAMENT_COLUMNS))
_ONE = TOURNAMENTS.where(tournaments.c.id == bindparam("id"))
_ONE_LOCKED = _ONE.with_for_update(key_share=True)
_ITS_DEAL = and_(
    round_deals.c.tournament_id == rounds.c.tournament_id, round_deals.c.round == rounds.c.number
)
_ROUNDS = (
    select(*(rounds.c[name] for name in ROUND_COLUMNS))
    .add_columns(*round_deals.c["variant", "seed", "solution", "difficulty", "unsealed"])
    .outerjoin_from(rounds, round_deals, _ITS_DEAL)
    .where(rounds.c.tournament_id == bindparam("id"))
    .order_by(rounds.c.number)
)


def load_tournament(conn: Connection, id: str, *, lock: bool = False) -> Tournament:
    """A tournament is locked before any race or player."""
    row = conn.execute(_ONE_LOCKED if lock else _ONE, {"id": id}).first() if is_id(id) else None
    if row is None:
        raise no_such_tournament()
    tournament = tournament_of(row)
    tournament.rounds = [
        Round(
            **dict(zip(ROUND_COLUMNS, found, strict=False)),
            deal=shared_deal_of(found) if found.seed else None,
        )
        for found in conn.execute(_ROUNDS, {"id": id})
    ]
    return tournament


def tournament_of(row: Sequence[Any]) -> Tournament:
    """From a row that begins as `TOURNAMENTS` does. It has no rounds."""
    return Tournament(**dict(zip(TOURNAMENT_COLUMNS, row, strict=False)))


def load_for(conn: Connection, id: str, viewer: str | None) -> Tournament:
    tournament = load_tournament(conn, id)
    require_reader(conn, tournament, viewer)
    return tournament


def require_reader(conn: Connection, tournament: Tournament, viewer: str | None) -> bool:
    """Refuse a club's tournament to an outsider. Returns whether the viewer may organise it."""
    if tournament.club_id:
        return require_member(conn, tournament.club_id, viewer) in MANAGERS
    return viewer == tournament.organiser_id


def require_organiser(conn: Connection, tournament: Tournament, player_id: str) -> None:
    if not require_reader(conn, tournament, player_id):
        who = "club's owner and admins" if tournament.club_id else "tournament's organiser"
        raise Refusal(ErrorCode.FORBIDDEN, f"Only the {who} can do that.")


def require_not_organiser(conn: Connection, tournament: Tournament, player_id: str) -> None:
    if require_reader(conn, tournament, player_id):
        who = "A club's owner or admin" if tournament.club_id else "An organiser"
        raise Refusal(ErrorCode.FORBIDDEN, f"{who} sees no card early, so cannot commentate.")
