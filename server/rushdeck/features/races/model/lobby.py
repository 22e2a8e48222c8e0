"""What players can do before the start. Repeating an action changes nothing."""

from rushdeck.features.races.model import attendance, hosting, lifecycle
from rushdeck.features.races.model.race import Departure, Race, Seat
from rushdeck.protocol import ErrorCode, Player, Refusal, Strength

MAX_DEPARTURES = 200

_WHY_CANCELLED = {
    "host": " by its host",
    "empty": ", since everybody left it",
    "removed": ", since a player's account was deleted or banned",
    "expired": ", since it did not start in time",
    "absent": ", since its player was away",
    "moved": ", and its player was moved to another",
}


def join(race: Race, player: Player, now: int) -> None:
    """Take a free seat, or accept a reserved one."""
    if seat := race.seat_of(player.id):
        if seat.invited:
            require_lobby(race)
        seat.invited = False
        return
    _require_free_seat(race)
    if not race.policy.joinable:
        raise Refusal(ErrorCode.FORBIDDEN, "Only matchmaking seats players in this race.")
    if (gone := race.departure_of(player.id)) and gone.is_barred:
        if gone.reason == "uninvited":
            raise Refusal(ErrorCode.FORBIDDEN, "Your invitation to this race was withdrawn.")
        raise Refusal(ErrorCode.FORBIDDEN, "The host has removed you from this race.")
    seat_player(race, player, now)


def invite(race: Race, player: Player, inviter_id: str, now: int) -> None:
    seat = seat_player(race, player, now)
    seat.invited, seat.invited_by = True, inviter_id


def seat_player(race: Race, player: Player, now: int) -> Seat:
    """Give a player the lowest free seat."""
    seat = Seat(
        number=_require_free_seat(race),
        player=player,
        ready=race.policy.starts_ready,
        awaits_board=race.policy.tracks_first_board,
        seen_at=now if race.policy.needs_presence else None,
        present_at=now,
    )
    race.departures = tuple(gone for gone in race.departures if gone.player.id != player.id)
    return _add(race, seat, now)


def seat_bot(race: Race, strength: Strength, now: int) -> Seat:
    number = _require_free_seat(race)
    seat = Seat(number=number, kind="bot", player=None, strength=strength, ready=True)
    return _add(race, seat, now)


def seat_ghost(race: Race, source: Seat, now: int) -> Seat:
    seat = Seat(
        number=_require_free_seat(race),
        kind="ghost",
        player=source.player,
        strength=source.strength,
        ghost_of=source.id,
        ready=True,
    )
    return _add(race, seat, now)


def add_bot(race: Race, player_id: str, strength: Strength, now: int) -> None:
    _require_host_or_lowest(race, player_id, "add a bot")
    _require_free_seat(race)
    if not race.policy.joinable:
        raise Refusal(ErrorCode.FORBIDDEN, "A matchmade race takes no bots.")
    seat_bot(race, strength, now)


def ready(race: Race, player_id: str, now: int) -> None:
    seat = race.require_seat(player_id)
    _refuse_if_cancelled(race)
    if race.is_lobby and not seat.ready:
        seat.ready, seat.invited, race.active_at = True, False, now
        _count_down_if_all_ready(race, now)


def start(race: Race, player_id: str, now: int) -> None:
    """Begin the countdown with whoever is here. Nobody who has not accepted is made to play."""
    seat = race.require_seat(player_id)
    _refuse_if_cancelled(race)
    if not race.is_lobby:
        return
    # Released programs accept a rematch by starting it.
    _require_host_or_lowest(race, player_id, "start the race", or_invited=_is_rematch(race, seat))
    absent = [
        other
        for other in race.seats
        if other is not seat and (other.invited or attendance.has_hung_up(race, other))
    ]
    if len(race.seats) - len(absent) < min(2, race.capacity):
        waiting = " Nobody else has accepted yet." if any(other.invited for other in absent) else ""
        raise Refusal(ErrorCode.NOT_ENOUGH_PLAYERS, f"A race needs two players to start.{waiting}")
    for other in absent:
        unseat(race, other, "left_out", now)
    seat.invited = False
    lifecycle.count_down(race, now)


def unseat(race: Race, seat: Seat, reason: str | None, now: int) -> None:
    """With a `reason`, the race remembers the player."""
    race.seats.remove(seat)
    race.active_at = now
    if reason and seat.player and seat.kind == "player":
        departures = [*race.departures, Departure(seat.player, reason)]
        if len(departures) > MAX_DEPARTURES:  # A kick is forgotten last, since it bars the player.
            departures.remove(min(departures[:-1], key=lambda gone: gone.is_barred))
        race.departures, race.has_departures = tuple(departures), True


def require_host(race: Race, player_id: str, action: str) -> Seat:
    seat = race.require_seat(player_id)
    if not race.policy.joinable:
        raise Refusal(ErrorCode.FORBIDDEN, f"This race has no host, so nobody can {action}.")
    if seat is not hosting.host_of(race):
        raise _not_host(action)
    return seat


def require_lobby(race: Race) -> None:
    _refuse_if_cancelled(race)
    if not race.is_lobby:
        raise Refusal(ErrorCode.RACE_STARTED, "This race has already started.")


def _add(race: Race, seat: Seat, now: int) -> Seat:
    race.seats.insert(seat.number, seat)  # Every lower number is taken.
    race.active_at = now
    _count_down_if_all_ready(race, now)
    return seat


def _count_down_if_all_ready(race: Race, now: int) -> None:
    if len(race.seats) == race.capacity and all(seat.ready for seat in race.seats):
        lifecycle.count_down(race, now)


def _require_free_seat(race: Race) -> int:
    require_lobby(race)
    free = set(range(race.capacity)) - {seat.number for seat in race.seats}
    if not free:
        raise Refusal(ErrorCode.RACE_FULL, "Every seat in this race is taken.")
    return min(free)


def _require_host_or_lowest(
    race: Race, player_id: str, action: str, *, or_invited: bool = False
) -> None:
    """Released programs know no host, and count on the lowest seat. A match has only that."""
    seat, host = race.require_seat(player_id), hosting.host_of(race)
    if seat is host or (seat is race.players[0] and (or_invited or not seat.invited)):
        return
    if host:
        raise _not_host(action)
    raise Refusal(ErrorCode.FORBIDDEN, f"Only the player in the lowest seat can {action}.")


def _is_rematch(race: Race, seat: Seat) -> bool:
    """An older release marks one only by a reserved seat with no inviter."""
    return race.rematch_of is not None or seat.invited_by is None


def _not_host(action: str) -> Refusal:
    return Refusal(ErrorCode.FORBIDDEN, f"Only the host can {action}.")


def _refuse_if_cancelled(race: Race) -> None:
    if race.status == "cancelled":
        why = _WHY_CANCELLED.get(race.cancel_reason or "", "")
        raise Refusal(ErrorCode.RACE_CANCELLED, f"This race was cancelled{why}.")
