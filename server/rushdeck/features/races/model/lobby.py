"""What players can do before the start. Repeating an action changes nothing."""

from rushdeck.features.races.model import lifecycle
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.protocol import ErrorCode, Player, Refusal, Strength


def join(race: Race, player: Player, now: int) -> None:
    """Take a seat by invitation."""
    if seat := race.seat_of(player.id):
        seat.invited = False
        return
    _require_free_seat(race)
    if not race.policy.joinable:
        raise Refusal(ErrorCode.FORBIDDEN, "Only matchmaking seats players in this race.")
    seat_player(race, player, now)


def seat_player(race: Race, player: Player, now: int) -> Seat:
    """Give a player the lowest free seat."""
    seat = Seat(
        number=_require_free_seat(race),
        player=player,
        ready=race.policy.starts_ready,
        awaits_board=race.policy.tracks_first_board,
        seen_at=now if race.policy.needs_presence else None,
    )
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
    _require_host(race, player_id, "add a bot")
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
    """Begin the countdown with whoever is here. Nobody is made to play a rematch."""
    seat = race.require_seat(player_id)
    _refuse_if_cancelled(race)
    if not race.is_lobby:
        return
    _require_host(race, player_id, "start the race")
    willing = [other for other in race.seats if other is seat or not other.invited]
    if len(willing) < min(2, race.capacity):
        waiting = " Nobody else has agreed to the rematch." if len(race.seats) > 1 else ""
        raise Refusal(ErrorCode.NOT_ENOUGH_PLAYERS, f"A race needs two players to start.{waiting}")
    race.seats, seat.invited = willing, False
    lifecycle.count_down(race, now)


def leave(race: Race, player_id: str, now: int) -> None:
    seat = race.seat_of(player_id)
    if seat is None or race.status == "cancelled":
        return
    if not race.is_lobby:
        raise Refusal(ErrorCode.RACE_STARTED, "It is too late to leave. You can resign instead.")
    race.seats.remove(seat)
    race.active_at = now
    if not race.players:
        lifecycle.cancel(race, now)


def _add(race: Race, seat: Seat, now: int) -> Seat:
    race.seats.insert(seat.number, seat)  # Every lower number is taken.
    race.active_at = now
    _count_down_if_all_ready(race, now)
    return seat


def _count_down_if_all_ready(race: Race, now: int) -> None:
    if len(race.seats) == race.capacity and all(seat.ready for seat in race.seats):
        lifecycle.count_down(race, now)


def _require_free_seat(race: Race) -> int:
    _refuse_if_cancelled(race)
    if not race.is_lobby:
        raise Refusal(ErrorCode.RACE_STARTED, "This race has already started.")
    free = set(range(race.capacity)) - {seat.number for seat in race.seats}
    if not free:
        raise Refusal(ErrorCode.RACE_FULL, "Every seat in this race is taken.")
    return min(free)


def _require_host(race: Race, player_id: str, action: str) -> None:
    if race.require_seat(player_id) is not race.players[0]:
        raise Refusal(ErrorCode.FORBIDDEN, f"Only the player in the lowest seat can {action}.")


def _refuse_if_cancelled(race: Race) -> None:
    if race.status == "cancelled":
        raise Refusal(ErrorCode.RACE_CANCELLED, "This race was cancelled.")
