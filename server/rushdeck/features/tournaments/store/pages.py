"""A tournament's own page, its entrants, and lists of tournaments."""

from sqlalchemy import CompoundSelect, Connection, bindparam, func, select, tuple_, union

from rushdeck import protocol
from rushdeck.features.clubs.store.membership import name_and_role, require_member
from rushdeck.features.clubs.tables import members
from rushdeck.features.players.store.players import players_with_ids
from rushdeck.features.players.tables import SHOWN_NAME, players
from rushdeck.features.races.store.attempts import IS_VOID
from rushdeck.features.races.tables import seats
from rushdeck.features.tournaments.model import views
from rushdeck.features.tournaments.store.read import (
    HAS_ACCOUNT,
    IS_UNFINISHED,
    TOURNAMENTS,
    load_tournament,
    require_organiser,
    require_reader,
    tournament_of,
)
from rushdeck.features.tournaments.tables import (
    announcements,
    commentators,
    entrants,
    games,
    rounds,
    tournaments,
)
from rushdeck.infra.common.cursors import Int64, Word, decode_cursor, encode_cursor
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import Entrant, ErrorCode, Player, Refusal

_PLAYER = players.c.id, SHOWN_NAME, players.c.bot
_ANNOUNCEMENTS = (
    select(announcements.c.text, announcements.c.at)
    .join_from(announcements, players)
    .where(announcements.c.tournament_id == bindparam("id"), HAS_ACCOUNT)
    .order_by(announcements.c.id.desc())
)
_COMMENTATORS = (
    select(commentators.c.active, *_PLAYER)
    .join_from(commentators, players)
    .where(commentators.c.tournament_id == bindparam("id"))
    .order_by(players.c.id)
)
_ENTRANTS = (
    select(*_PLAYER, entrants.c.status, entrants.c.out_after, entrants.c.joined_at)
    .join_from(entrants, players)
    .where(entrants.c.tournament_id == bindparam("id"))
)
_OWN_ENTRY = _ENTRANTS.where(entrants.c.player_id == bindparam("viewer"))
_OWN_GAMES = (
    select(games.c.round, seats.c.race_id, seats.c.status, seats.c.cancelled)
    .join_from(games, seats)
    .where(games.c.tournament_id == bindparam("id"), games.c.player_id == bindparam("viewer"))
    .where(~IS_VOID)
)
_CURRENT_EDITION = (
    select(tournaments.c.id)
    .where(tournaments.c.first_id == bindparam("first_id"), IS_UNFINISHED)
    .order_by(tournaments.c.list_at)
    .limit(1)
)
_ITS_ROUNDS = rounds.c.tournament_id == tournaments.c.id
_SUMMARIES = TOURNAMENTS.add_columns(
    tournaments.c.list_at,
    select(rounds.c.opens_at).where(_ITS_ROUNDS, rounds.c.number == 1).label("opens_at"),
    select(func.max(rounds.c.number)).where(_ITS_ROUNDS).label("round_count"),
)


def describe(conn: Connection, id: str, viewer: str | None, now: int) -> protocol.Tournament:
    tournament, which = load_tournament(conn, id), {"id": id, "viewer": viewer}
    can_organise = require_reader(conn, tournament, viewer)
    entry = conn.execute(_OWN_ENTRY, which).first() if viewer else None
    is_past_edition = tournament.is_over and tournament.next_id
    series = {"first_id": tournament.first_id or id}
    details = views.Details(
        current=conn.scalar(_CURRENT_EDITION, series) if is_past_edition else None,
        club_name=name_and_role(conn, tournament.club_id, viewer)[0]
        if tournament.club_id
        else None,
        announcements=[
            protocol.Announcement(text, to_datetime(at))
            for text, at in conn.execute(_ANNOUNCEMENTS, which)
        ],
        commentators=[
            protocol.Commentator(Player(*player), active)
            for active, *player in conn.execute(_COMMENTATORS, which)
        ],
        entry=Entrant(Player(*entry[:3]), entry.status, entry.out_after) if entry else None,
        games=[
            protocol.OwnGame(number, race_id, cancelled or status not in ("waiting", "playing"))
            for number, race_id, status, cancelled in sorted(
                conn.execute(_OWN_GAMES, which) if entry else ()
            )
        ],
        can_organise=can_organise,
    )
    organiser = players_with_ids(conn, [tournament.organiser_id])[tournament.organiser_id]
    return views.whole(tournament, organiser, details, now)


def entrant_page(
    conn: Connection, id: str, viewer: str | None, query: protocol.EntrantQuery
) -> protocol.EntrantPage:
    tournament = load_tournament(conn, id)
    require_reader(conn, tournament, viewer)
    if query.status != "entered":
        require_organiser(conn, tournament, viewer or "")
    place = entrants.c.joined_at, entrants.c.player_id
    page = _ENTRANTS.where(entrants.c.status == query.status, HAS_ACCOUNT)
    if query.cursor is not None:
        page = page.where(tuple_(*place) > decode_cursor(query.cursor, tuple[Int64, Word]))
    rows = conn.execute(page.order_by(*place).limit(query.limit + 1), {"id": id}).all()
    listed = [Entrant(Player(*row[:3]), row.status, row.out_after) for row in rows[: query.limit]]
    cursor = encode_cursor(rows[-2].joined_at, rows[-2].id) if len(rows) > query.limit else None
    return protocol.EntrantPage(listed, cursor)


def tournament_page(
    conn: Connection, viewer: str | None, query: protocol.TournamentQuery
) -> protocol.TournamentPage:
    page = _SUMMARIES.where(tournaments.c.status == "finished" if query.over else IS_UNFINISHED)
    if query.club is not None:
        require_member(conn, query.club, viewer)
        page = page.where(tournaments.c.club_id == query.club)
    if query.mine:
        if viewer is None:
            raise Refusal(ErrorCode.UNAUTHORIZED, "mine: This needs a token.")
        own_clubs = select(members.c.club_id).filter_by(player_id=viewer)
        is_readable = tournaments.c.club_id.is_(None) | tournaments.c.club_id.in_(own_clubs)
        page = page.where(tournaments.c.id.in_(ids_involving(viewer, past=False)), is_readable)
    elif query.club is None:
        organiser = select(players.c.banned_at).filter_by(id=tournaments.c.organiser_id)
        is_listed = tournaments.c.listed == bindparam("listed", True)
        page = page.where(is_listed, organiser.scalar_subquery().is_(None))
    place = tournaments.c.list_at, tournaments.c.id
    if query.cursor is not None:
        last = decode_cursor(query.cursor, tuple[Int64, Word])
        page = page.where(tuple_(*place) < last if query.over else tuple_(*place) > last)
    order = [column.desc() if query.over else column for column in place]
    rows = conn.execute(page.order_by(*order).limit(query.limit + 1)).all()
    organisers = players_with_ids(conn, {row.organiser_id for row in rows})
    listed = [
        views.summary(tournament_of(row), organisers[row.organiser_id], *row[-2:])
        for row in rows[: query.limit]
    ]
    cursor = encode_cursor(rows[-2].list_at, rows[-2].id) if len(rows) > query.limit else None
    return protocol.TournamentPage(listed, cursor)


def ids_involving(player_id: str, *, past: bool) -> CompoundSelect[str]:
    """Of the tournaments that a player organises, commentates, has joined or has posted in.

    `past` includes those that they no longer commentate.
    """
    organised = tournaments.alias()
    named = select(commentators.c.tournament_id).filter_by(player_id=player_id)
    return union(
        select(organised.c.id).filter_by(organiser_id=player_id),
        named if past else named.where(commentators.c.active),
        select(entrants.c.tournament_id).filter_by(player_id=player_id),
        select(announcements.c.tournament_id).filter_by(author_id=player_id),
    )
