"""Working out standings, ratings and leaderboards again, while servers go on playing."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import TypeVar

from rushdeck.features.fairplay.model.links import KEEP_MS
from rushdeck.features.fairplay.store import queue
from rushdeck.features.leaderboards.model.scores import results_of
from rushdeck.features.leaderboards.store import rank_counts
from rushdeck.features.leaderboards.store.update_rows import update_all_rows
from rushdeck.features.moderation.model import BrokenLog, Standing, standings
from rushdeck.features.moderation.store import rebuild
from rushdeck.features.players.store import names
from rushdeck.features.races.store.read import load_race
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.ratings.store import next_rated
from rushdeck.features.tournaments.service.scorer import Scorer
from rushdeck.features.tournaments.store.organiser import note_operators_strike
from rushdeck.features.tournaments.store.scores import tournament_ids_after
from rushdeck.infra.common.batches import batches_by_weight
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock

T = TypeVar("T")

# SQLite does not queue for its write lock. A waiting server polls for it, at first every 25 ms at
# most, and would miss it again and again between transactions that follow each other closely.
WORK_S = 0.02
REST_S = 0.03


@dataclass
class Count:
    checked: int = 0
    repaired: int = 0

    def add(self, repaired: object) -> None:
        self.checked += 1
        self.repaired += bool(repaired)


@dataclass
class Rebuild:
    """Each step can be repeated, so a rebuild that was interrupted is simply run again."""

    db: Database
    editor: RaceEditor
    clock: Clock
    broken: dict[str, str] = field(default_factory=dict)
    """Why each of these races could not be worked out. They are left as they were."""
    _worked_s: float = 0

    async def standings(self) -> Count:
        count = Count()
        async for race_id in self._ids(rebuild.finished_race_ids):
            race, logs, results = await self.db.read(rebuild.read_stored_race, race_id)
            try:
                true = standings(race, logs)
            except BrokenLog as fault:
                self.broken[race_id] = str(fault)
                continue
            stored = {seat.number: Standing.of(seat) for seat in race.seats}
            is_wrong = stored != true or results != results_of(race)
            if is_wrong:
                await self._write(rebuild.repair_race, race_id, true)
            count.add(is_wrong)
        return count

    async def ratings(self, from_sequence: int = 1, only: set[str] | None = None) -> Count:
        """`only` keeps to these players' races, and to those of whomever a change spreads to.

        Races are looked up one at a time. So one that is rated meanwhile either starts from
        ratings that are already repaired, or is committed in time to be found here.
        """
        count, after = Count(), from_sequence - 1
        while rated := await self.db.read(next_rated, after):
            after = rated.sequence
            if only is None or only & rated.player_ids:
                count.add(
                    await self._write(rebuild.rate_again, self.editor, rated, self.clock.now())
                )
                if only is not None:
                    only |= rated.player_ids
        return count

    async def leaderboard_rows(self) -> Count:
        count = Count()
        async for player_id in self._ids(rebuild.ranked_player_ids):
            count.add(await self._write(update_all_rows, player_id))
        return count

    async def totals(self) -> Count:
        count, step = Count(), rank_counts.BANDS_PER_STATEMENT
        for leaderboard in await self.db.read(rank_counts.every_leaderboard):
            missing = await self.db.read(rank_counts.corrections, leaderboard)
            # A band's are stored together, since they may only move its count to its sub-bands.
            for bands in batches_by_weight(missing, len, step):
                await self._write(rank_counts.adjust, list(chain.from_iterable(bands)))
            count.add(missing)
        return count

    async def names(self) -> Count:
        count, last = Count(), ""
        while player_ids := await self.db.read(names.ids_after, last):
            count.repaired += await self._write(names.store_lookups, player_ids)
            count.checked, last = count.checked + len(player_ids), player_ids[-1]
        return count

    async def evidence(self) -> Count:
        """Queue recent results that were never examined, such as those of an older release."""
        count, since = Count(), self.clock.now() - KEEP_MS
        async for race_id in self._ids(partial(queue.race_ids_started_since, since=since)):
            if race := await self.db.read(queue.race_if_missed, race_id):
                await self._write(queue.queue_results, race)
            count.add(race)
        return count

    async def tournaments(self) -> Count:
        count, scorer = Count(), Scorer(self.db, self.clock, self._write)
        async for tournament_id in self._ids(tournament_ids_after):
            count.add(await scorer.score(tournament_id, every_round=True))
        return count

    async def round_after_strike(self, race_id: str, player_id: str) -> None:
        """Score a race's round again, if it is in a tournament."""
        race = await self.db.read(load_race, race_id)
        if race.tournament_id and race.round:
            where = race.tournament_id, race.round, race.require_seat(player_id).id
            await self._write(note_operators_strike, *where, self.clock.now())
            await Scorer(self.db, self.clock, self._write).score(race.tournament_id)

    async def _ids(self, page_after: Callable[..., list[str]]) -> AsyncIterator[str]:
        last = ""
        while page := await self.db.read(page_after, last):
            for last in page:
                yield last

    async def _write(self, work: Callable[..., T], *arguments: object) -> T:
        began = time.monotonic()
        outcome = await self.db.write(work, *arguments)
        self._worked_s += time.monotonic() - began
        if self._worked_s > WORK_S and self.db.url.get_backend_name() == "sqlite":
            self._worked_s = 0
            await asyncio.sleep(REST_S)
        return outcome
