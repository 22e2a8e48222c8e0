"""What an organiser does to a tournament as a whole."""

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from rushdeck.features.clubs.model import MANAGERS
from rushdeck.features.clubs.store.membership import name_and_role
from rushdeck.features.clubs.store.write import lock_club
from rushdeck.features.clubs.tables import members
from rushdeck.features.invitations.store.blocks import blockers_of
from rushdeck.features.players.store.players import account_with_id, lock_account
from rushdeck.features.races.model import lifecycle as race_lifecycle
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.tournaments.model import lifecycle, schedule
from rushdeck.features.tournaments.model.tournament import Tournament
from rushdeck.features.tournaments.store.entrants import status_of
from rushdeck.features.tournaments.store.games import race_id_of
from rushdeck.features.tournaments.store.read import (
    IS_UNFINISHED,
    require_not_organiser,
    require_organiser,
    require_reader,
)
from rushdeck.features.tournaments.store.write import add_tournament, editing, organising
from rushdeck.features.tournaments.tables import announcements, commentators, games, tournaments
from rushdeck.infra.common.identifiers import is_id
from rushdeck.protocol import ErrorCode, Refusal, Strike, TournamentChange

MAX_ANNOUNCEMENTS = 20
MAX_COMMENTATORS = 20


def exists(conn: Connection, id: str) -> bool:
    return conn.scalar(select(tournaments.c.id).where(tournaments.c.id == id)) is not None


def create(conn: Connection, tournament: Tournament, most: int) -> None:
    """`most` limits the unfinished ones of its organiser, and of its club."""
    organiser_id, club_id = tournament.organiser_id, tournament.club_id
    lock_account(conn, organiser_id)
    if exists(conn, tournament.id):  # A repeat of the request got the lock first.
        return
    if club_id is not None:
        if lock_club(conn, club_id, organiser_id).require_member() not in MANAGERS:
            message = "Only a club's owner and admins can make its tournaments."
            raise Refusal(ErrorCode.FORBIDDEN, message)
        _require_room(conn, most, "This club already has", tournaments.c.club_id == club_id)
    # Those of a club that they no longer run are not theirs to cancel.
    managed = select(members.c.club_id).where(
        members.c.player_id == organiser_id, members.c.role.in_(MANAGERS)
    )
    can_cancel = tournaments.c.club_id.is_(None) | tournaments.c.club_id.in_(managed)
    is_theirs = tournaments.c.organiser_id == organiser_id
    _require_room(conn, most, "You already have", is_theirs & can_cancel)
    add_tournament(conn, tournament)


def change(conn: Connection, id: str, player_id: str, wanted: TournamentChange, now: int) -> None:
    with organising(conn, id, player_id, now) as tournament:
        schedule.change(tournament, wanted, now)


def end_round(conn: Connection, id: str, player_id: str, number: int | None, now: int) -> None:
    with organising(conn, id, player_id, now) as tournament:
        lifecycle.end_round(tournament, number, now)


def cancel(conn: Connection, id: str, player_id: str, now: int) -> None:
    with organising(conn, id, player_id, now) as tournament:
        lifecycle.cancel(tournament, now)


def strike(
    conn: Connection, editor: RaceEditor, id: str, player_id: str, wanted: Strike, now: int
) -> None:
    with organising(conn, id, player_id, now) as tournament:
        round = tournament.round(wanted.round)
        race_id = is_id(wanted.player) and race_id_of(conn, id, round.number, wanted.player)
        if not race_id:
            raise Refusal(ErrorCode.NOT_FOUND, f"That player has no game in round {round.number}.")
        with editor.editing(conn, race_id, now) as race:
            seat = race.require_seat(wanted.player)
            if seat.struck == wanted.struck:
                return
            if seat.struck and not is_struck_by_organiser(conn, seat.id):
                message = "A moderator struck that result, and only a moderator can undo it."
                raise Refusal(ErrorCode.FORBIDDEN, message)
            race_lifecycle.set_struck(race, seat, wanted.struck)
        _note_striker(conn, seat.id, is_organiser=wanted.struck)
        tournament.rescore(round)


def is_struck_by_organiser(conn: Connection, seat_id: int) -> bool:
    return bool(conn.scalar(select(games.c.struck_by_organiser).filter_by(seat_id=seat_id)))


def note_operators_strike(conn: Connection, id: str, number: int, seat_id: int, now: int) -> None:
    """After the operator has struck one of the round's results, or undone that."""
    with editing(conn, id, now) as tournament:
        _note_striker(conn, seat_id, is_organiser=False)
        tournament.rescore(tournament.round(number))


def rescore(conn: Connection, id: str, now: int) -> None:
    with editing(conn, id, now) as tournament:
        tournament.rescore()


def announce(conn: Connection, id: str, player_id: str, text: str, now: int) -> None:
    """The same text twice in a row is a second tap. The oldest make way for new ones."""
    with organising(conn, id, player_id, now):
        its_own = select(announcements.c.id, announcements.c.text).filter_by(tournament_id=id)
        newest_first = conn.execute(its_own.order_by(announcements.c.id.desc())).all()
        if newest_first and newest_first[0].text == text:
            return
        old = [row.id for row in newest_first[MAX_ANNOUNCEMENTS - 1 :]]
        conn.execute(delete(announcements).where(announcements.c.id.in_(old)))
        row = {"tournament_id": id, "author_id": player_id, "text": text, "at": now}
        conn.execute(insert(announcements), row)


def set_commentator(
    conn: Connection, id: str, caller_id: str, player_id: str, active: bool, now: int
) -> None:
    """A commentator can also step down."""
    with editing(conn, id, now) as tournament:
        if active or player_id != caller_id:
            require_organiser(conn, tournament, caller_id)
        else:
            require_reader(conn, tournament, caller_id)
        if account_with_id(conn, player_id) is None:
            raise Refusal(ErrorCode.NOT_FOUND, "There is no player with that id.")
        if active:
            _require_able_to_comment(conn, tournament, player_id)
            if blockers_of(conn, caller_id, [player_id]):
                raise Refusal(ErrorCode.FORBIDDEN, "That player has blocked you.")
        whose = {"tournament_id": id, "player_id": player_id}
        known = conn.execute(update(commentators).filter_by(**whose).values(active=active)).rowcount
        if active and not known:
            named = select(func.count()).where(commentators.c.tournament_id == id)
            if conn.execute(named).scalar_one() >= MAX_COMMENTATORS:
                message = f"A tournament can name {MAX_COMMENTATORS} commentators in all."
                raise Refusal(ErrorCode.ENTRY_CLOSED, message)
            conn.execute(insert(commentators), {**whose, "active": True})


def _note_striker(conn: Connection, seat_id: int, *, is_organiser: bool) -> None:
    conn.execute(update(games).filter_by(seat_id=seat_id).values(struck_by_organiser=is_organiser))


def _require_room(conn: Connection, most: int, who_has: str, which: ColumnElement[bool]) -> None:
    if conn.execute(select(func.count()).where(which, IS_UNFINISHED)).scalar_one() >= most:
        message = f"{who_has} {most} unfinished tournaments. Finish or cancel one first."
        raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=60)


def _require_able_to_comment(conn: Connection, tournament: Tournament, player_id: str) -> None:
    tournament.require_unfinished()
    if tournament.club_id and name_and_role(conn, tournament.club_id, player_id)[1] is None:
        raise Refusal(ErrorCode.FORBIDDEN, "Only the club's members can commentate.")
    require_not_organiser(conn, tournament, player_id)
    if status_of(conn, tournament.id, player_id) in ("pending", "entered"):
        message = "An entrant cannot commentate. They must withdraw first."
        raise Refusal(ErrorCode.FORBIDDEN, message)
