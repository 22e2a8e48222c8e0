"""What becomes of a club's tournaments when a member goes."""

from sqlalchemy import Connection, select

from rushdeck.features.clubs.store.membership import name_and_role
from rushdeck.features.clubs.tables import clubs
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.tournaments.model import lifecycle
from rushdeck.features.tournaments.store.entrants import withdraw_entrant
from rushdeck.features.tournaments.store.read import IS_UNFINISHED
from rushdeck.features.tournaments.store.write import editing
from rushdeck.features.tournaments.tables import entrants, tournaments


def affected_tournaments(conn: Connection, club_id: str, player_id: str) -> list[str]:
    """The club's unfinished ones that the player joined, or all of them if it has closed."""
    found = select(tournaments.c.id).where(tournaments.c.club_id == club_id, IS_UNFINISHED)
    if not _is_closed(conn, club_id):
        entry = select(entrants).filter_by(tournament_id=tournaments.c.id, player_id=player_id)
        found = found.where(entry.exists())
    return list(conn.scalars(found))


def remove_former_member(
    conn: Connection, editor: RaceEditor, id: str, club_id: str, player_id: str, now: int
) -> None:
    """Withdraw them, unless they are back in the club. A closed club's tournament is cancelled."""
    with editing(conn, id, now) as tournament:
        if tournament.is_over or name_and_role(conn, club_id, player_id)[1]:
            return
        withdraw_entrant(conn, editor, tournament, player_id, now)
        if _is_closed(conn, club_id):
            lifecycle.cancel(tournament, now)


def _is_closed(conn: Connection, club_id: str) -> bool:
    return not conn.scalar(select(clubs.c.member_count).filter_by(id=club_id))
