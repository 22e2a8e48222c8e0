"""Ending the wait for rivals who have walked away."""

from rushdeck.features.races.model import attendance, lifecycle
from rushdeck.features.races.model.game import RESIGN
from rushdeck.features.races.model.race import Race
from rushdeck.protocol import ErrorCode, Refusal


def claim(race: Race, player_id: str, now: int) -> None:
    own = race.require_seat(player_id)
    if not race.has_started:
        raise Refusal(ErrorCode.NOT_STARTED, "The race has not started, so you cannot claim it.")
    if not own.has_ended:
        raise Refusal(ErrorCode.NOT_FINISHED, "You can claim only once your own game has ended.")
    waits = [(seat, at) for seat in race.seats if (at := attendance.claimable_at(race, seat))]
    if not waits:
        raise Refusal(ErrorCode.NOT_FINISHED, "No player is left to wait for.")
    if (wait_ms := min(at for _, at in waits) - now) > 0:
        message = f"Nobody has been away long enough. Try again in {-(-wait_ms // 1000)} s."
        raise Refusal(ErrorCode.NOT_FINISHED, message)
    if race.policy.scored_in_a_field and any(at > now for _, at in waits):
        message = "In a round you can claim only once everybody still playing at the table is away."
        raise Refusal(ErrorCode.NOT_FINISHED, message)
    for seat, at in waits:
        if at <= now:
            lifecycle.end_seat(race, seat, RESIGN, now, by="claim")
