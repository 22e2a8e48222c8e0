"""Which boards a commentator is shown."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from rushdeck.features.players.tables import SHOWN_NAME, players
from rushdeck.features.races.tables import seats
from rushdeck.features.tournaments.model.tournament import Tournament
from rushdeck.features.tournaments.store.read import load_for, require_not_organiser
from rushdeck.features.tournaments.tables import commentators, games
from rushdeck.protocol import ErrorCode, Player, Refusal, SeatStatus


class Shown(NamedTuple):
    player: Player
    seat_id: int
    race_id: str
    number: int
    status: SeatStatus
    n: int


def load_for_commentator(conn: Connection, id: str, player_id: str) -> Tournament:
    tournament = load_for(conn, id, player_id)
    active = select(commentators.c.active).filter_by(tournament_id=id, player_id=player_id)
    if not conn.scalar(active):
        raise Refusal(ErrorCode.FORBIDDEN, "Only the tournament's commentators see its boards.")
    require_not_organiser(conn, tournament, player_id)  # A club may have promoted them since.
    return tournament


def seats_to_show(
    conn: Connection, id: str, number: int, pinned: Sequence[str], limit: int
) -> list[Shown]:
    """The pinned players, and then the leaders. Those who are still playing lead the rest."""
    found = (
        select(players.c.id, SHOWN_NAME, players.c.bot)
        .add_columns(*seats.c["id", "race_id", "number", "status", "n"])
        .join_from(games, seats)
        .join(players, players.c.id == games.c.player_id)
        .where(games.c.tournament_id == id, games.c.round == number)
        .order_by(games.c.player_id.not_in(pinned), seats.c.status != "playing")
        .order_by(seats.c.foundation.desc(), seats.c.time_ms, seats.c.n == 0, seats.c.id)
        .limit(limit)
    )
    return [Shown(Player(*row[:3]), *row[3:]) for row in conn.execute(found)]
