"""Making the races that players set up themselves."""

from dataclasses import replace

from sqlalchemy import Connection, func, select

from rushdeck.features.deals.model import Deal
from rushdeck.features.deals.store import take_deal
from rushdeck.features.players.store import able_to_play, lock_player
from rushdeck.features.races.model import lobby, seal
from rushdeck.features.races.model.policy import kinds_where
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.features.races.store.read import load_race
from rushdeck.features.races.store.shared_deals import daily_deals
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.races.tables import races
from rushdeck.infra.common.days import day_of
from rushdeck.protocol import (
    ErrorCode,
    GhostSource,
    NewRace,
    Player,
    Refusal,
)

Allowance = dict[str, int]
"""How many races that a player made may be `waiting`, and how many `running`."""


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
    _check_allowance(conn, host.id, allowance)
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
        if played.status != "finished":
            raise Refusal(ErrorCode.NOT_FINISHED, "A rematch has to wait for the race to finish.")
        if played.rematch_id:
            with editor.editing(conn, played.rematch_id, now) as race:
                if race.status != "cancelled":
                    lobby.join(race, host, now)
                    lobby.ready(race, host.id, now)
            if race.status != "cancelled":
                return race, False
        _check_allowance(conn, host.id, allowance)
        race = _rematch_of(conn, played, host, *fresh, now)
        editor.add(conn, race, now)
        played.rematch_id = race.id
    return race, True


def _rematch_of(
    conn: Connection, played: Race, host: Player, race_id: str, seed: str, now: int
) -> Race:
    able = able_to_play(conn, [seat.player_id for seat in played.seats if seat.player_id])
    back = [seat for seat in played.seats if seat.player_id in able or seat.kind == "bot"]
    draft = Race(
        id=race_id,
        variant=played.variant,
        seed=seed,
        capacity=len(back),
        time_limit_s=played.time_limit_s,
        countdown_s=played.countdown_s,
        open=played.open,
        creator_id=host.id,
        created_at=now,
        active_at=now,
    )
    race = _dealt(draft, take_deal(conn, played.variant) or Deal(seed))
    for seat in back:
        if seat.player:
            lobby.seat_player(race, seat.player, now).invited = True
        elif seat.strength:
            lobby.seat_bot(race, seat.strength, now)
    lobby.ready(race, host.id, now)
    return race


def _dealt(draft: Race, deal: Deal) -> Race:
    return replace(draft, seats=[], **deal._asdict())


def _check_allowance(conn: Connection, host_id: str, allowance: Allowance) -> None:
    lock_player(conn, host_id)
    for status, most in allowance.items():
        if _count_live_races(conn, host_id, status) >= most:
            message = f"You already have {most} races {status}. Finish or leave one first."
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


def _count_live_races(conn: Connection, creator_id: str, status: str) -> int:
    is_joinable = races.c.kind.in_(kinds_where(lambda policy: policy.joinable))
    mine = (races.c.creator_id == creator_id, races.c.status == status, is_joinable)
    return conn.execute(select(func.count()).where(*mine)).scalar_one()
