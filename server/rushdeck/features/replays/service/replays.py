"""Finished races, rebuilt from the log alone."""

from rushdeck.features.races.model import seal, views
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.service.folding import load_game
from rushdeck.features.races.store.read import load_race
from rushdeck.features.replays.service.logs import EncodedLogs, replay_template
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.json_stream import HOLE, JsonStream, encode, fill
from rushdeck.protocol import BoardAt, ErrorCode, Refusal, Replay


class Replays:
    def __init__(self, db: Database, logs: EncodedLogs) -> None:
        self._db, self._logs = db, logs

    async def whole(
        self, budget: Budget, race_id: str, viewer: str | None
    ) -> tuple[JsonStream[Replay], bool]:
        """The replay, and whether anybody may see it."""
        race = await self._db.read_quick(load_race, race_id)
        seal.require_replayable(race, viewer)
        return self._filled(budget, race, replay_template(race, viewer)), seal.is_unsealed(race)

    def for_review(self, budget: Budget, race: Race) -> JsonStream[Replay]:
        """For a moderator who has opened it."""
        holes = {seat.number: HOLE for seat in race.seats}
        return self._filled(budget, race, views.replay_for_review(race, holes))

    async def board_after(
        self, budget: Budget, race_id: str, viewer: str | None, number: int, n: int
    ) -> tuple[BoardAt, bool]:
        """A seat's board after `n` events, and whether anybody may see it."""
        race = await self._db.read_quick(load_race, race_id)
        seal.require_replayable(race, viewer)
        seat = race.seat(number)
        if seat is None:
            raise Refusal(ErrorCode.NOT_FOUND, f"This race had no seat {number}.")
        if n > seat.n:
            raise Refusal(ErrorCode.NOT_FOUND, f"Seat {number} has only {seat.n} events.")
        budget.charge(prices.describing(seats=len(race.seats)) + prices.playing_events(n))
        game = await load_game(self._db, budget, race, seat.id, n)
        return views.board_at(game), seal.is_unsealed(race)

    def _filled(self, budget: Budget, race: Race, replay: Replay) -> JsonStream[Replay]:
        self._logs.pay(budget, race)
        template = encode(replay)
        pieces = fill(template, self._logs.prepaid(budget, race))
        # A finished race's log never changes, so the rest of its replay identifies it.
        return JsonStream(pieces, self._logs.is_long(race), template)
