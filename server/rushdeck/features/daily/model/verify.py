"""Checking a closed day's leaderboards against the replays of its attempts."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from rushdeck.features.races.model.ranking import ranks
from rushdeck.features.replays.model.verify import Fault, verify_replay
from rushdeck.protocol import Daily, Entry, Replay
from rushdeck.rules import VARIANTS, Variant

TIME_LIMIT_S = 1800


class _Attempt(NamedTuple):
    """Players are compared by id: a name may change between two downloads."""

    player_id: str
    seat: int
    foundation: int
    time_ms: int


class DayAudit:
    """Give it every replay of the day, and then each of the day's leaderboards."""

    def __init__(self, daily: Daily, variants: Mapping[str, Variant] = VARIANTS) -> None:
        if daily.seed is None:
            raise Fault(f"The seed of {daily.day} is still secret, so nothing can be checked yet.")
        self._daily, self._variants = daily, variants
        self._midnight = datetime.combine(daily.day, time(), UTC)
        self._unranked: dict[str, _Attempt] = {}
        self._players: set[str] = set()

    @property
    def unranked(self) -> list[str]:
        """The ids of the attempts that no leaderboard has shown so far."""
        return list(self._unranked)

    def add_replay(self, replay: Replay) -> None:
        race = replay.race
        try:
            verify_replay(replay, variants=self._variants)
            self._check_belongs(replay)
        except Fault as fault:
            raise Fault(f"Race {race.id}: {fault}") from fault
        seat = race.seats[0]
        self._players.add(seat.player.id)
        self._unranked[race.id] = _Attempt(seat.player.id, seat.seat, seat.foundation, seat.time_ms)

    def check_leaderboard(self, entries: Sequence[Entry], total: int) -> None:
        """`entries` is one whole leaderboard, in its order."""
        if len(entries) != total:
            raise Fault(f"The leaderboard says that it has {total} rows, but has {len(entries)}.")
        rank_above = 0
        for row, (entry, rank) in enumerate(zip(entries, ranks(entries), strict=True), start=1):
            where = f"Row {row} ({entry.player.name[:40]}, race {entry.race_id})"
            played = self._unranked.pop(entry.race_id, None)
            if played is None:
                raise Fault(f"{where} has no replay of its own among the day's attempts.")
            if (entry.player.id, entry.seat) != (played.player_id, played.seat):
                raise Fault(f"{where} is another player's game.")
            if (entry.foundation, entry.time_ms) != (played.foundation, played.time_ms):
                raise Fault(
                    f"{where} gives {entry.foundation} cards in {entry.time_ms} ms, "
                    f"but play gives {played.foundation} in {played.time_ms} ms."
                )
            if entry.rank != rank:
                raise Fault(f"{where} is ranked {entry.rank}, but its result is ranked {rank}.")
            if rank < rank_above:
                raise Fault(f"{where} stands below a worse result.")
            rank_above = rank

    def _check_belongs(self, replay: Replay) -> None:
        race, daily = replay.race, self._daily
        deal = (replay.variant, replay.seed, replay.commitment)
        if deal != (daily.variant, daily.seed, daily.commitment):
            raise Fault("It was not played on the day's deal.")
        if race.kind != "daily" or race.day != daily.day or len(race.seats) != 1:
            raise Fault("It is not an attempt at this day's challenge.")
        if race.time_limit_s > TIME_LIMIT_S:
            raise Fault(f"It was given {race.time_limit_s} s, and an attempt has {TIME_LIMIT_S}.")
        made = race.created_at
        if not made.tzinfo or not timedelta(0) <= made - self._midnight < timedelta(days=1):
            raise Fault("It was not begun on its day.")
        if race.seats[0].player.id in self._players or race.id in self._unranked:
            raise Fault("It is its player's second attempt.")
