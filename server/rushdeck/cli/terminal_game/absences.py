"""Which rivals have walked away, and when the player can stop waiting for them."""

from datetime import datetime, timedelta
from typing import NamedTuple

from rushdeck.protocol import Player, Race, Seat

STILL_THERE = timedelta(seconds=20)
"""A player with no socket may be playing over HTTP. A move this recent shows that."""


class Absence(NamedTuple):
    player: Player
    claimable_at: datetime


class Absences:
    """Notes when each seat last moved, so that nobody who is playing is called away."""

    def __init__(self) -> None:
        self._n: dict[int, int] = {}
        self._moved_at: dict[int, datetime] = {}

    def note_moves(self, race: Race, now: datetime) -> None:
        for seat in race.seats:
            if self._n.get(seat.seat, seat.n) != seat.n:
                self._moved_at[seat.seat] = now
            self._n[seat.seat] = seat.n

    def first(self, race: Race, now: datetime) -> Absence | None:
        """The absent player whose seat can be claimed soonest. In a round, all go together."""
        playing = [seat for seat in race.seats if seat.status == "playing"]
        absences = [absence for seat in playing if (absence := self._absence(seat, now))]
        absences.sort(key=lambda absence: absence.claimable_at)
        if not absences or (race.tournament_id and len(absences) < len(playing)):
            return None
        return absences[-1 if race.tournament_id else 0]

    def _absence(self, seat: Seat, now: datetime) -> Absence | None:
        if seat.status != "playing" or seat.claimable_at is None:
            return None
        moved_at = self._moved_at.get(seat.seat)
        if moved_at and now - moved_at < STILL_THERE:
            return None
        if seat.away_since is None and now < seat.claimable_at:
            return None
        return Absence(seat.player, seat.claimable_at)
