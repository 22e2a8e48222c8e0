"""Finished races, rebuilt from the log alone."""

import asyncio

from rushdeck.domain import seal, views
from rushdeck.domain.game import Game, fold, opening
from rushdeck.domain.race import Race
from rushdeck.protocol import BoardAt, ErrorCode, Event, Refusal, Replay
from rushdeck.service.admission import Admission
from rushdeck.store.database import Database
from rushdeck.store.replays import read_replay, read_seat_replay

EVENTS_A_TURN = 250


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
        return views.board_at(await fold_in_turns(race, events[:n])), seal.is_unsealed(race)


async def fold_in_turns(race: Race, events: list[Event]) -> Game:
    """A seat's game from the deal on, without holding up live moves however long it was."""
    game = opening(race.variant, race.seed)
    for start in range(0, len(events), EVENTS_A_TURN):
        game = fold(game, events[start : start + EVENTS_A_TURN])
        await asyncio.sleep(0)
    return game
