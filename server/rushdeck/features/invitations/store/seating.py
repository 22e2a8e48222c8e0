"""Seating players in a lobby, as far as their blocks, settings and limits allow."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeAlias

from sqlalchemy import Connection, bindparam, func, select

from rushdeck.features.invitations.store.blocks import blocked_by, blockers_of
from rushdeck.features.invitations.store.rivals import rivals_among
from rushdeck.features.players.store.players import lock_players
from rushdeck.features.players.tables import players
from rushdeck.features.races.model import attendance, hosting, lobby
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.store.read import unfinished_seats
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.races.tables import seats
from rushdeck.infra.common.identifiers import is_id
from rushdeck.protocol import ErrorCode, Player, Refusal

Action: TypeAlias = Callable[[Connection, Race, int], None]

MAX_UNANSWERED_PER_INVITER = 3
"""So that one pest cannot use up all that a player may have."""

_SEATS_HELD = unfinished_seats(bindparam("player_ids")).with_only_columns(func.count())


def act(
    conn: Connection,
    editor: RaceEditor,
    race_id: str,
    player_id: str,
    clock: Callable[[], int],
    action: Action,
) -> Race:
    """As `Races.act`, for an action that reads the database too."""
    now = clock()
    with editor.editing(conn, race_id, now) as race:
        action(conn, race, now)
        attendance.note_request(race, player_id, now)
    return race


def join(conn: Connection, race: Race, player: Player, max_seats: int, now: int) -> None:
    """Take a free seat, or accept a reserved one."""
    is_new = race.seat_of(player.id) is None
    host = hosting.host_of(race)
    lobby.join(race, player, now)
    if not is_new:
        return
    if host and host.player and blocked_by(conn, host.player.id, [player.id]):
        raise Refusal(ErrorCode.FORBIDDEN, f"{host.player.name} is the host, and has blocked you.")
    if conn.execute(_SEATS_HELD, {"player_ids": [player.id]}).scalar_one() >= max_seats:
        message = f"You already sit in {max_seats} races. Finish or leave one first."
        raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=60)


def invite(
    conn: Connection, race: Race, host_id: str, ids: Sequence[str], max_unanswered: int, now: int
) -> None:
    """Reserve a seat for each player who has none, or refuse them all."""
    lobby.require_host(race, host_id, "invite players")
    lobby.require_lobby(race)
    if host_id in ids:
        raise Refusal(ErrorCode.BAD_REQUEST, "You cannot invite yourself.")
    wanted = [id_ for id_ in dict.fromkeys(ids) if race.seat_of(id_) is None]
    for player in _invitable(conn, host_id, wanted, max_unanswered):
        lobby.invite(race, player, host_id, now)


def _invitable(conn: Connection, host_id: str, ids: list[str], max_unanswered: int) -> list[Player]:
    for id_ in ids:
        if not is_id(id_):
            message = f"{id_[:40]!r} is not an id. Invite players by their ids."
            raise Refusal(ErrorCode.NOT_FOUND, message)
    lock_players(conn, ids)
    rows = {row.id: row for row in conn.execute(select(players).where(players.c.id.in_(ids)))}
    blocked, blockers = blocked_by(conn, host_id, ids), blockers_of(conn, host_id, ids)
    wary = {row.id for row in rows.values() if row.refuses_strangers}
    strangers = wary - rivals_among(conn, host_id, wary) if wary else wary
    invitations = unfinished_seats(ids).where(seats.c.invited)
    pairs = conn.execute(invitations.with_only_columns(seats.c.player_id, seats.c.invited_by)).all()
    unanswered = Counter(invitee for invitee, _ in pairs)
    from_host = Counter(invitee for invitee, inviter in pairs if inviter == host_id)
    for id_ in ids:
        row = rows.get(id_)
        if row is None:
            raise Refusal(ErrorCode.NOT_FOUND, f"There is no player with the id {id_}.")
        if row.deleted_at is not None:
            raise Refusal(ErrorCode.NOT_FOUND, f"The player {id_} has deleted their account.")
        if row.banned_at is not None:
            raise Refusal(ErrorCode.FORBIDDEN, f"The player {id_} is banned from the server.")
        if id_ in blocked:
            raise Refusal(ErrorCode.FORBIDDEN, f"You have blocked {row.name}. Unblock them first.")
        if id_ in blockers:
            raise Refusal(ErrorCode.FORBIDDEN, f"{row.name} has blocked you.")
        if id_ in strangers:
            message = f"{row.name} takes no invitations from strangers. Send them the link instead."
            raise Refusal(ErrorCode.FORBIDDEN, message)
        if from_host[id_] >= MAX_UNANSWERED_PER_INVITER:
            message = f"{row.name} already has {from_host[id_]} invitations from you to answer."
            raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=600)
        if unanswered[id_] >= max_unanswered:
            message = f"{row.name} already has {max_unanswered} invitations to answer."
            raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=600)
    return [Player(id_, rows[id_].name, rows[id_].bot) for id_ in ids]
