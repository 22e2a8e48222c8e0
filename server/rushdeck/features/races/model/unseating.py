"""The ways to lose a seat. Repeating an action changes nothing."""

from rushdeck.features.races.model import hosting, lifecycle, lobby, views
from rushdeck.features.races.model.game import RESIGN
from rushdeck.features.races.model.race import Race, Seat, not_seated
from rushdeck.protocol import ErrorCode, Kick, Refusal


def leave(race: Race, player_id: str, now: int) -> None:
    seat = race.seat_of(player_id)
    if seat is None or race.status == "cancelled":
        return
    if not race.is_lobby:
        raise Refusal(ErrorCode.RACE_STARTED, "It is too late to leave. You can resign instead.")
    lobby.unseat(race, seat, "declined" if seat.invited else None, now)
    if not race.accepted:
        lifecycle.cancel(race, now, "empty")


def decline(race: Race, player_id: str, now: int) -> None:
    seat = race.seat_of(player_id)
    if seat is None and race.departure_of(player_id) is None:
        raise not_seated()
    if seat and not seat.invited:
        message = "You have no invitation to decline, since you sit in this race. Leave it instead."
        raise Refusal(ErrorCode.FORBIDDEN, message)
    leave(race, player_id, now)


def kick(race: Race, host_id: str, wanted: Kick, now: int) -> None:
    host = lobby.require_host(race, host_id, "remove a player")
    lobby.require_lobby(race)
    seat = race.seat(wanted.seat)
    if wanted.player is not None and not (seat and views.occupant(seat).id == wanted.player):
        return
    if seat is None:
        raise Refusal(ErrorCode.NOT_FOUND, f"Nobody sits in seat {wanted.seat}.")
    if seat is host:
        raise Refusal(ErrorCode.BAD_REQUEST, "That is your own seat. Leave or cancel instead.")
    lobby.unseat(race, seat, "uninvited" if seat.invited else "kicked", now)


def block(race: Race, player_id: str, blocked_id: str, now: int) -> None:
    """Free a seat that either reserved for the other, or that the blocker as host would grant."""
    if not race.is_lobby:
        return
    own, theirs = race.seat_of(player_id), race.seat_of(blocked_id)
    is_host = own is not None and own is hosting.host_of(race)
    if own and own.invited and race.inviter_of(own) == blocked_id:
        lobby.unseat(race, own, "declined", now)
    if theirs and theirs.invited and (is_host or race.inviter_of(theirs) == player_id):
        lobby.unseat(race, theirs, "uninvited", now)


def cancel(race: Race, host_id: str, now: int) -> None:
    lobby.require_host(race, host_id, "cancel the race")
    if race.status != "cancelled":
        lobby.require_lobby(race)
        lifecycle.cancel(race, now, "host")


def remove(race: Race, player_id: str, now: int) -> None:
    """Take a deleted or banned player out of play, so that nobody waits for them."""
    seat = race.seat_of(player_id)
    if seat is None or race.is_over:
        return
    if not race.is_lobby:
        _resign(race, seat, "removal", now)
        return
    lobby.unseat(race, seat, "removed", now)
    if not race.accepted or (race.rematch_of and len(race.seats) == 1):
        lifecycle.cancel(race, now, "removed")


def end_practice(race: Race, now: int) -> None:
    """End a race of one seat, to make room for its player's newer ones."""
    if race.is_lobby:
        lifecycle.cancel(race, now, "expired")
    elif not race.is_over:
        _resign(race, race.seats[0], "limit", now)


def _resign(race: Race, seat: Seat, by: str, now: int) -> None:
    if seat.status == "waiting":  # Seats are fixed during the countdown, so it ends at the start.
        seat.ended_by = by
    lifecycle.end_seat(race, seat, RESIGN, now, by=by)
