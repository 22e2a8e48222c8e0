"""Making the races that players set up themselves."""

from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection

from rushdeck.features.deals.model import Deal
from rushdeck.features.deals.store import take_deal
from rushdeck.features.invitations.store import seating
from rushdeck.features.invitations.store.blocks import blocked_by, blockers_of
from rushdeck.features.players.store.players import able_to_play, lock_player, lock_players
from rushdeck.features.races.model import attendance, lobby, seal
from rushdeck.features.races.model.policy import kinds_where
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.features.races.store.read import load_race, load_races, unfinished_seats
from rushdeck.features.races.store.shared_deals import daily_deals
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.races.tables import races, seats
from rushdeck.infra.common.days import day_of
from rushdeck.infra.common.identifiers import is_id
from rushdeck.protocol import (
    ErrorCode,
    GhostSource,
    NewRace,
    Player,
    Refusal,
)


class Allowance(NamedTuple):
    by_status: dict[str, int]
    """How many races that a player made, and is still in, may be `waiting` and `running`."""
    seats: int
    """Unfinished races that one player may sit in."""
    invitations: int
    """Unanswered ones that one player may have."""


def create_race(
    conn: Connection,
    editor: RaceEditor,
    draft: Race,
    host: Player,
    wanted: NewRace,
    allowance: Allowance,
) -> Race:
    """`draft` has the settings, no seats, and the seed to use if the pool has none."""
    now = draft.created_at
    lock_players(conn, [host.id, *filter(is_id, wanted.invite)])  # At once, to keep their order.
    if wanted.idempotency_key and (earlier := load_races(conn, [draft.id])):
        return earlier[0]
    _check_allowance(conn, draft, allowance)
    ghost = None
    if wanted.ghost:
        deal, ghost = _ghost_and_deal(conn, wanted.ghost, draft.variant)
    elif wanted.day:
        deal = _past_daily(conn, draft)
    elif wanted.seed is not None:
        deal = Deal(wanted.seed)
    else:
        deal = take_deal(conn, draft.variant, wanted.difficulty) or Deal(draft.seed)
    race = _dealt(draft, deal)
    lobby.seat_player(race, host, now)
    if ghost:
        lobby.seat_ghost(race, ghost, now)
    if wanted.invite:
        seating.invite(conn, race, host.id, wanted.invite, allowance.invitations, now)
    editor.add(conn, race, now)
    return race


def create_rematch(
    conn: Connection,
    editor: RaceEditor,
    race_id: str,
    host: Player,
    fresh: tuple[str, str],
    now: int,
    allowance: Allowance,
) -> tuple[Race, bool]:
    """The race that follows, with the host ready in it, and whether it is new.

    `fresh` is the id and the fallback seed for a new one.
    """
    with editor.editing(conn, race_id, now) as played:
        played.require_seat(host.id)
        if not played.policy.has_rematch:
            raise Refusal(ErrorCode.FORBIDDEN, "A tournament's round has no rematch.")
        if played.status != "finished":
            raise Refusal(ErrorCode.NOT_FINISHED, "A rematch has to wait for the race to finish.")
        if played.rematch_id:
            with editor.editing(conn, played.rematch_id, now) as race:
                if race.status != "cancelled":
                    seating.join(conn, race, host, allowance.seats, now)
                    lobby.ready(race, host.id, now)
                    attendance.note_request(race, host.id, now)
            if race.status != "cancelled":
                return race, False
        lock_player(conn, host.id)
        race = _rematch_of(conn, played, host, *fresh, now)
        _check_allowance(conn, race, allowance)
        editor.add(conn, race, now)
        played.rematch_id = race.id
    return race, True


def surplus_practice(conn: Connection, player_id: str, allowance: Allowance) -> list[str]:
    """The ids of the player's oldest races of one seat, beyond those that they may keep."""
    return [
        race_id
        for status, most in allowance.by_status.items()
        for race_id in _own_races(conn, player_id, status, races.c.capacity == 1)[most:]
    ]


def _rematch_of(
    conn: Connection, played: Race, host: Player, race_id: str, seed: str, now: int
) -> Race:
    back = _seats_for_rematch(conn, played, host.id)
    draft = Race(
        id=race_id,
        variant=played.variant,
        seed=seed,
        capacity=len(back),
        time_limit_s=played.time_limit_s,
        countdown_s=played.countdown_s,
        open=played.open,
        listed=played.listed,
        title=played.title,
        titled_by=played.titled_by,
        chosen_difficulty=played.chosen_difficulty,
        rematch_of=played.id,
        creator_id=host.id,
        created_at=now,
        active_at=now,
    )
    race = _dealt(draft, take_deal(conn, played.variant, played.chosen_difficulty) or Deal(seed))
    for seat in back:
        if seat.player:
            lobby.invite(race, seat.player, host.id, now)
        elif seat.strength:
            lobby.seat_bot(race, seat.strength, now)
    race.host = race.require_seat(host.id).number
    lobby.ready(race, host.id, now)
    return race


def _seats_for_rematch(conn: Connection, played: Race, host_id: str) -> list[Seat]:
    """Those who can come back. Refuses if that would turn a race into practice."""
    ids = [seat.player_id for seat in played.seats if seat.player_id and seat.player_id != host_id]
    able = able_to_play(conn, ids)
    coming = able - blocked_by(conn, host_id, ids) - blockers_of(conn, host_id, ids)
    back = [s for s in played.seats if s.kind == "bot" or s.player_id in {host_id, *coming}]
    if ids and len(back) == 1:
        if able:
            message = "There can be no rematch, since you or your rival has blocked the other."
            raise Refusal(ErrorCode.FORBIDDEN, message)
        message = "There can be no rematch, since your rival's account was deleted or banned."
        raise Refusal(ErrorCode.NOT_ENOUGH_PLAYERS, message)
    return back


def _dealt(draft: Race, deal: Deal) -> Race:
    return replace(draft, seats=[], **deal._asdict())


def _check_allowance(conn: Connection, race: Race, allowance: Allowance) -> None:
    """Practice is never refused. See `surplus_practice`."""
    if race.capacity == 1:
        return
    for status, most in allowance.by_status.items():
        if len(_own_races(conn, race.creator_id, status, races.c.capacity > 1)) >= most:
            message = f"You already have {most} races {status}. Finish, cancel or leave one first."
            raise Refusal(ErrorCode.RATE_LIMITED, message, retry_after_s=60)


def _ghost_and_deal(conn: Connection, source: GhostSource, variant: str) -> tuple[Deal, Seat]:
    earlier = load_race(conn, source.race_id)
    seal.require_unsealed(earlier)
    seat = earlier.seat(source.seat)
    if seat is None:
        raise Refusal(ErrorCode.NOT_FOUND, f"That race had no seat {source.seat}.")
    if earlier.variant != variant:
        raise Refusal(ErrorCode.BAD_REQUEST, f"That ghost played {earlier.variant}.")
    return Deal(earlier.seed, earlier.solution, earlier.difficulty), seat


def _past_daily(conn: Connection, draft: Race) -> Deal:
    shared = daily_deals.find(conn, draft.variant, draft.day)
    if shared and shared.unsealed:
        return shared.deal
    if shared or draft.day == day_of(draft.created_at):
        raise Refusal(ErrorCode.SEALED, f"The challenge of {draft.day} is still sealed.")
    raise Refusal(ErrorCode.NOT_FOUND, f"There was no challenge on {draft.day}.")


def _own_races(
    conn: Connection, player_id: str, status: str, which: ColumnElement[bool]
) -> list[str]:
    """Those that the player made and still has a game in, newest first."""
    is_joinable = races.c.kind.in_(kinds_where(lambda policy: policy.joinable))
    made = races.c.creator_id == player_id, is_joinable, which
    found = unfinished_seats([player_id]).where(*made, ~seats.c.invited)
    found = found.where(seats.c.status == ("playing" if status == "running" else status))
    return [row.race_id for row in conn.execute(found.order_by(seats.c.id.desc()))]
