"""Entering and leaving a tournament. Repeating an action changes nothing."""

from sqlalchemy import Connection, delete, func, insert, select, update

from rushdeck.features.players.store.players import lock_account
from rushdeck.features.races.store.changes import log_entry_change
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.tournaments.model.tournament import EntryStatus, Tournament
from rushdeck.features.tournaments.store.games import resign_game
from rushdeck.features.tournaments.store.read import IS_UNFINISHED, require_reader
from rushdeck.features.tournaments.store.scores import NO_TOTAL
from rushdeck.features.tournaments.store.write import editing, organising
from rushdeck.features.tournaments.tables import commentators, entrants, games, tournaments
from rushdeck.infra.common.identifiers import is_id
from rushdeck.protocol import MAX_ENTRANTS, ErrorCode, Refusal

MAX_ENTRIES = 2 * MAX_ENTRANTS
"""With those who have withdrawn or been kicked, whose rows stay."""
_DEPARTED = ("withdrawn", "kicked")


def join(conn: Connection, id: str, player_id: str, most_entries: int, now: int) -> None:
    with editing(conn, id, now) as tournament:
        can_organise = require_reader(conn, tournament, player_id)
        status = status_of(conn, id, player_id)
        if status == "entered" or (status == "pending" and tournament.approval):
            return
        tournament.require_unfinished()
        if status == "kicked":
            raise Refusal(
                ErrorCode.FORBIDDEN, "The organiser has removed you from this tournament."
            )
        may_return = status == "withdrawn" and not _is_out(conn, id, player_id)
        _require_place(conn, tournament, player_id, status, has_results=may_return)
        lock_account(conn, player_id)
        if len(unfinished_entries(conn, player_id)) >= most_entries and status != "pending":
            message = f"You are in {most_entries} tournaments already. Withdraw from one first."
            raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=60)
        must_wait = tournament.approval and status is None and not can_organise
        _set_status(conn, tournament, player_id, status, "pending" if must_wait else "entered", now)
        _redo_open_cut(conn, tournament, player_id)


def withdraw(conn: Connection, editor: RaceEditor, id: str, player_id: str, now: int) -> None:
    """Somebody who has played keeps their results. Anybody else leaves no trace."""
    with editing(conn, id, now) as tournament:
        require_reader(conn, tournament, player_id)
        tournament.require_unfinished()
        withdraw_entrant(conn, editor, tournament, player_id, now)


def remove(conn: Connection, editor: RaceEditor, id: str, player_id: str, now: int) -> None:
    """Withdraw a deleted or banned player."""
    with editing(conn, id, now) as tournament:
        withdraw_entrant(conn, editor, tournament, player_id, now)


def admit(conn: Connection, id: str, organiser_id: str, player_id: str, now: int) -> None:
    """The kick of somebody who has played can be undone at any time, even after the end."""
    with organising(conn, id, organiser_id, now) as tournament:
        status = _require_status(conn, id, player_id)
        if status == "withdrawn":
            raise Refusal(ErrorCode.FORBIDDEN, "That player has withdrawn, and must join again.")
        if status == "entered":
            return
        has_results = _has_played(conn, id, player_id)
        if not has_results:
            tournament.require_unfinished()
        _require_place(conn, tournament, player_id, status, has_results)
        _set_status(conn, tournament, player_id, status, "entered", now)
        if status == "kicked":
            tournament.rescore()


def kick(
    conn: Connection, editor: RaceEditor, id: str, organiser_id: str, player_id: str, now: int
) -> None:
    """Also after the end, to disqualify. Their games stay in each round's field."""
    with organising(conn, id, organiser_id, now) as tournament:
        status = _require_status(conn, id, player_id)
        if status != "kicked":
            resign_game(conn, editor, tournament, player_id, now)
            _set_status(conn, tournament, player_id, status, "kicked", now)
            tournament.rescore()  # Somebody else may now qualify, or have won.


def status_of(conn: Connection, id: str, player_id: str) -> EntryStatus | None:
    status = select(entrants.c.status).filter_by(tournament_id=id, player_id=player_id)
    return conn.scalar(status) if is_id(player_id) else None


def was_kicked(conn: Connection, id: str, player_id: str) -> bool:
    return is_id(id) and status_of(conn, id, player_id) == "kicked"


def unfinished_entries(conn: Connection, player_id: str) -> list[str]:
    """The ids of the unfinished tournaments that a player is in, or waits to be admitted to."""
    theirs = entrants.c.player_id == player_id, entrants.c.status.in_(["pending", "entered"])
    found = select(tournaments.c.id).join_from(entrants, tournaments).where(*theirs, IS_UNFINISHED)
    return list(conn.scalars(found))


def withdraw_entrant(
    conn: Connection, editor: RaceEditor, tournament: Tournament, player_id: str, now: int
) -> None:
    status = status_of(conn, tournament.id, player_id)
    if status in ("pending", "entered"):
        resign_game(conn, editor, tournament, player_id, now)
        has_played = _has_played(conn, tournament.id, player_id)
        _set_status(conn, tournament, player_id, status, "withdrawn" if has_played else None, now)
        _redo_open_cut(conn, tournament, player_id)


def _redo_open_cut(conn: Connection, tournament: Tournament, player_id: str) -> None:
    """A qualifier's place goes to the next in line. Being out is final, which bounds the work."""
    if tournament.is_cut_open and not _is_out(conn, tournament.id, player_id):
        tournament.rescore()


def _is_out(conn: Connection, id: str, player_id: str) -> bool:
    out_after = select(entrants.c.out_after).filter_by(tournament_id=id, player_id=player_id)
    return conn.scalar(out_after) is not None


def _require_status(conn: Connection, id: str, player_id: str) -> EntryStatus:
    status = status_of(conn, id, player_id)
    if status is None:
        raise Refusal(ErrorCode.NOT_FOUND, "player: Nobody with that id has joined the tournament.")
    return status


def _require_place(
    conn: Connection,
    tournament: Tournament,
    player_id: str,
    status: EntryStatus | None,
    has_results: bool,
) -> None:
    named = select(func.count()).select_from(commentators)
    if conn.scalar(named.filter_by(tournament_id=tournament.id, player_id=player_id)):
        message = "A commentator sees every board, and so can never enter this tournament."
        raise Refusal(ErrorCode.FORBIDDEN, message)
    if tournament.has_cut and not has_results:
        raise Refusal(ErrorCode.ENTRY_CLOSED, "Entry has closed: only those who qualified go on.")
    if status != "pending" and tournament.entrants + tournament.pending >= MAX_ENTRANTS:
        raise Refusal(ErrorCode.ENTRY_CLOSED, f"This tournament is full, at {MAX_ENTRANTS:,}.")
    if status is None and tournament.size >= MAX_ENTRIES:
        message = f"This tournament is full: {MAX_ENTRIES:,} have entered, with those who left."
        raise Refusal(ErrorCode.ENTRY_CLOSED, message)


def _has_played(conn: Connection, id: str, player_id: str) -> bool:
    theirs = select(games.c.round).filter_by(tournament_id=id, player_id=player_id)
    return conn.scalar(theirs.limit(1)) is not None


def _set_status(
    conn: Connection,
    tournament: Tournament,
    player_id: str,
    old: EntryStatus | None,
    new: EntryStatus | None,
    now: int,
) -> None:
    whose = {"tournament_id": tournament.id, "player_id": player_id}
    if old is None:
        conn.execute(insert(entrants), {**whose, **NO_TOTAL, "status": new, "joined_at": now})
    elif new is None:
        conn.execute(delete(entrants).filter_by(**whose))
    else:
        conn.execute(update(entrants).filter_by(**whose).values(status=new))
    tournament.entrants += (new == "entered") - (old == "entered")
    tournament.pending += (new == "pending") - (old == "pending")
    tournament.departed += (new in _DEPARTED) - (old in _DEPARTED)
    log_entry_change(conn, player_id, now)
