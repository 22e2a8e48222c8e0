"""Finished races, rebuilt from the log alone."""

from rushdeck.features.races.model import seal, views
from rushdeck.features.races.service.folding import fold_in_chunks
from rushdeck.features.replays.store.replays import read_replay, read_seat_replay
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.admission import Admission
from rushdeck.protocol import BoardAt, ErrorCode, Refusal, Replay


class Replays:
    def __init__(self, db: Database, admission: Admission) -> None:
        self._db, self._admission = db, admission

    async def whole(self, race_id: str, viewer: str | None, address: str) -> Replay:
        replay = await self._db.read(read_replay, race_id, viewer)
        self._admission.charge_for_events(address, sum(len(seat.events) for seat in replay.seats))
        return replay

    async def board_after(
        self, race_id: str, viewer: str | None, address: str, seat: int, n: int
    ) -> tuple[BoardAt, bool]:
        """A seat's board after `n` events, and whether anybody may see it."""
        race, events = await self._db.read(read_seat_replay, race_id, viewer, seat)
        self._admission.charge_for_events(address, len(events))
        if n > len(events):
            raise Refusal(ErrorCode.NOT_FOUND, f"Seat {seat} has only {len(events)} events.")
        return views.board_at(await fold_in_chunks(race, events[:n])), seal.is_unsealed(race)
