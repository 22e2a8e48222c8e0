"""The rounds that are in players' inboxes."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, and_, bindparam, exists, or_, select

from rushdeck.features.races.model.views import moment
from rushdeck.features.races.store.attempts import IS_VOID
from rushdeck.features.races.tables import seats
from rushdeck.features.tournaments.model.views import closes_at
from rushdeck.features.tournaments.store.read import IS_UNFINISHED, MAY_PLAY
from rushdeck.features.tournaments.tables import entrants, games, rounds, tournaments
from rushdeck.protocol import InboxRound

_EARLIER = rounds.alias()
_IS_NEXT = (rounds.c.phase == "scheduled") & ~exists().where(
    _EARLIER.c.tournament_id == rounds.c.tournament_id,
    _EARLIER.c.number == rounds.c.number - 1,
    _EARLIER.c.phase == "scheduled",
)
_CAN_BEGIN = and_(rounds.c.phase == "open", rounds.c.window_s.is_not(None), seats.c.id.is_(None))
_IS_PLAYING = seats.c.status.in_(["waiting", "playing"]) & ~seats.c.cancelled
_THEIR_GAME = and_(
    games.c.tournament_id == rounds.c.tournament_id,
    games.c.round == rounds.c.number,
    games.c.player_id == entrants.c.player_id,
)
_ROUNDS = (
    select(entrants.c.player_id, tournaments.c.id, tournaments.c.name, seats.c.race_id)
    .add_columns(*rounds.c["number", "phase", "opens_at", "window_s", "closes_at"])
    .join_from(entrants, tournaments)
    .join(rounds, rounds.c.tournament_id == tournaments.c.id)
    .outerjoin(games, _THEIR_GAME)
    .outerjoin(seats, (seats.c.id == games.c.seat_id) & ~IS_VOID)
    .where(entrants.c.player_id.in_(bindparam("player_ids")), MAY_PLAY, IS_UNFINISHED)
    .where(or_(_IS_NEXT, _CAN_BEGIN, _IS_PLAYING))
    .order_by(rounds.c.opens_at.nulls_last(), tournaments.c.id, rounds.c.number)
)


def rounds_of(conn: Connection, player_ids: Sequence[str]) -> dict[str, list[InboxRound]]:
    """By player id, soonest first."""
    found = defaultdict(list)
    for row in conn.execute(_ROUNDS, {"player_ids": player_ids}):
        found[row.player_id].append(
            InboxRound(
                tournament_id=row.id,
                round=row.number,
                opens_at=moment(row.opens_at),
                closes_at=moment(closes_at(row.opens_at, row.window_s, row.closes_at)),
                race_id=row.race_id,
                name=row.name,
                is_open=row.phase != "scheduled",
                is_live=row.window_s is None,
            )
        )
    return found


def entrant_ids(conn: Connection, id: str) -> list[str]:
    """In the order of seating, so that a table's players are told, and arrive, together."""
    entered = select(entrants.c.player_id).filter_by(tournament_id=id, status="entered")
    return list(conn.scalars(entered.order_by(entrants.c.player_id)).all())
