"""Whether a seat's player is at their race, and when a rival may stop waiting for them."""

from rushdeck.features.races.model.race import Race, Seat

AWAY_MS = 120_000
IDLE_MS = 600_000
"""With the socket open. Far longer, since the player may be thinking."""


def note_socket(seat: Seat, is_open: bool, at: int) -> None:
    seat.connected, seat.present_at = is_open, max(at, seat.present_at or 0)


def note_request(race: Race, player_id: str, at: int) -> None:
    """A request about this race. After a closed socket, it makes the player one who polls."""
    seat = race.seat_of(player_id)
    if seat is None or race.is_over:
        return
    seat.present_at = max(at, seat.present_at or 0)
    if has_hung_up(race, seat):
        seat.connected = None


def has_hung_up(race: Race, seat: Seat) -> bool:
    """Whether the player waits for a match, and has closed the socket that would tell them."""
    return race.is_search and seat.connected is False


def away_since(race: Race, seat: Seat) -> int | None:
    return None if seat.connected else _last_sign_of_life(race, seat)


def claimable_at(race: Race, seat: Seat) -> int | None:
    last = _last_sign_of_life(race, seat)
    return None if last is None else last + (IDLE_MS if seat.connected else AWAY_MS)


def _last_sign_of_life(race: Race, seat: Seat) -> int | None:
    """None unless a player is playing in the seat."""
    if seat.kind != "player" or seat.status != "playing" or race.starts_at is None:
        return None
    return max(race.starts_at + seat.at_ms, seat.present_at or 0)
