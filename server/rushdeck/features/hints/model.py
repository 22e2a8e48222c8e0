"""Who may have a hint, and what it costs them."""

from rushdeck.features.races.model.race import Race
from rushdeck.protocol import ErrorCode, Refusal


def require_hintable(race: Race, player_id: str) -> None:
    seat = race.require_seat(player_id)
    if race.capacity > 1 or not race.policy.hints_when_alone:
        raise Refusal(ErrorCode.FORBIDDEN, "Hints are only for practice, where you play alone.")
    if seat.status == "waiting":
        raise Refusal(ErrorCode.NOT_STARTED, "The game has not started.")
    if seat.has_ended:
        raise Refusal(ErrorCode.GAME_OVER, "Your game is over.")


def mark_hinted(race: Race, player_id: str) -> None:
    require_hintable(race, player_id)
    race.hinted = True
