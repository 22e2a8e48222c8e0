"""What a player is told while waiting in a lobby: who declined or left, and why it ended."""

from rushdeck.protocol import Race

_DEPARTURES = {
    "declined": "declined",
    "uninvited": "is no longer invited",
    "kicked": "was removed by the host",
    "left_out": "did not answer in time",
    "removed": "can no longer play",
}
_OWN_DEPARTURES = {
    "uninvited": "Your invitation was withdrawn.",
    "kicked": "The host removed you from the race.",
}
_CANCELLATIONS = {
    "host": "The host cancelled the race.",
    "expired": "The lobby was closed, since the race did not start in time.",
}


def departures(before: Race, after: Race) -> list[str]:
    """A sentence for each player who has lost a seat between the two."""
    if before.id != after.id:
        return []
    seated = {seat.player.id for seat in after.seats}
    reasons = {gone.player.id: gone.reason for gone in after.departed}
    return [
        f"{player.name} {_DEPARTURES.get(reasons.get(player.id, ''), 'left')}."
        for player in (seat.player for seat in before.seats if seat.kind == "player")
        if player.id not in seated
    ]


def refusals(race: Race) -> list[str]:
    """A sentence for each player who has declined so far."""
    return [f"{gone.player.name} declined." for gone in race.departed if gone.reason == "declined"]


def why_out(race: Race, player_id: str) -> str | None:
    """Why the player will not play in this race, or None if they still may."""
    if race.moved_to is not None:
        return None
    if race.status == "cancelled":
        return _CANCELLATIONS.get(race.cancel_reason or "", "The lobby was closed.")
    if any(seat.player.id == player_id for seat in race.seats):
        return None
    reason = next((gone.reason for gone in race.departed if gone.player.id == player_id), "")
    return _OWN_DEPARTURES.get(reason, "You are no longer in the race.")
