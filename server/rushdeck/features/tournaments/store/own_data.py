"""A player's part in tournaments, for their export and for when their account goes."""

from sqlalchemy import Connection, delete, select, update

from rushdeck.features.tournaments.model import lifecycle, repeats
from rushdeck.features.tournaments.store.pages import ids_involving
from rushdeck.features.tournaments.store.read import IS_UNFINISHED
from rushdeck.features.tournaments.store.write import editing
from rushdeck.features.tournaments.tables import announcements, commentators, entrants, tournaments
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import Announcement
from rushdeck.protocol.own_data import TournamentPart

PARTS_PER_READ = 100
ORPHANED_NAME = "Tournament"
ORPHANED_BREAK_S = 60


def parts_after(conn: Connection, player_id: str, after: str) -> list[TournamentPart]:
    """The next few, in order of id."""
    page = select(*tournaments.c["id", "name", "organiser_id"]).where(
        tournaments.c.id.in_(ids_involving(player_id, past=True)), tournaments.c.id > after
    )
    parts = {
        id: TournamentPart(id, name, organiser=organiser_id == player_id)
        for id, name, organiser_id in conn.execute(page.order_by("id").limit(PARTS_PER_READ))
    }
    ids = list(parts)
    theirs = select(entrants).filter_by(player_id=player_id)
    for row in conn.execute(theirs.where(entrants.c.tournament_id.in_(ids))):
        parts[row.tournament_id].entry, parts[row.tournament_id].points = row.status, row.points
    theirs = select(commentators).filter_by(player_id=player_id)
    for row in conn.execute(theirs.where(commentators.c.tournament_id.in_(ids))):
        parts[row.tournament_id].commentator = True
    theirs = select(announcements).filter_by(author_id=player_id).order_by(announcements.c.id)
    for row in conn.execute(theirs.where(announcements.c.tournament_id.in_(ids))):
        parts[row.tournament_id].announcements.append(Announcement(row.text, to_datetime(row.at)))
    return list(parts.values())


def unfinished_of_organiser(conn: Connection, player_id: str) -> list[str]:
    """Without a club's, which its owner and admins go on running."""
    theirs = select(tournaments.c.id).filter_by(organiser_id=player_id, club_id=None)
    return list(conn.scalars(theirs.where(IS_UNFINISHED)))


def remove_organiser(conn: Connection, id: str, now: int) -> None:
    """One that has begun runs to its end by itself. Any other is cancelled."""
    with editing(conn, id, now) as tournament:
        repeats.set_repeat(tournament, None)
        tournament.approval = tournament.listed = False
        if tournament.status == "scheduled":
            lifecycle.cancel(tournament, now)
        elif tournament.break_s is None:
            tournament.break_s = ORPHANED_BREAK_S
            lifecycle.open_no_earlier_than(tournament, now + ORPHANED_BREAK_S * 1000)


def ids_to_rescore(conn: Connection, player_id: str) -> list[str]:
    """Of the tournaments in which a player has won, or may hold a qualifying place."""
    theirs = select(tournaments.c.id).join_from(entrants, tournaments)
    matters = entrants.c.won | (IS_UNFINISHED & (entrants.c.status == "withdrawn"))
    return list(conn.scalars(theirs.where(entrants.c.player_id == player_id, matters)))


def erase_typed_text(conn: Connection, player_id: str) -> None:
    """What a deleted player typed. A club's tournaments keep their names."""
    conn.execute(delete(announcements).filter_by(author_id=player_id))
    theirs = update(tournaments).filter_by(organiser_id=player_id, club_id=None)
    conn.execute(theirs.values(name=ORPHANED_NAME))
