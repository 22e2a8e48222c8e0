"""Finished races, rebuilt from the log alone."""

from rushdeck.domain import views
from rushdeck.domain.game import fold, opening
from rushdeck.protocol import BoardAt, ErrorCode, Refusal, Replay
from rushdeck.service.core import Core
from rushdeck.store.replays import read_replay, read_seat_replay


class Replays:
    def __init__(self, core: Core) -> None:
        self._db = core.db

    async def whole(self, race_id: str, viewer: str | None) -> Replay:
        return await self._db.read(read_replay, race_id, viewer)

    async def board_after(
        self, race_id: str, viewer: str | None, seat: int, n: int
    ) -> tuple[BoardAt, bool]:
        """A seat's board after `n` events, and whether anybody may see it."""
        race, events = await self._db.read(read_seat_replay, race_id, viewer, seat)
        if n > len(events):
            raise Refusal(ErrorCode.NOT_FOUND, f"Seat {seat} has only {len(events)} events.")
        game = fold(opening(race.variant, race.seed), events[:n])
        return views.board_at(game), views.is_unsealed(race)
