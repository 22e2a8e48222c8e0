"""What an organiser can do. Each action answers with the tournament as it then is."""

import contextlib
from random import Random

from msgspec import UNSET
from msgspec.structs import replace

from rushdeck.features.deals.service.variants import variant_id
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.tournaments.model import lifecycle, schedule
from rushdeck.features.tournaments.service.dealer import Dealer
from rushdeck.features.tournaments.service.sweep import RoundSweep
from rushdeck.features.tournaments.store import entrants, organiser
from rushdeck.features.tournaments.store.evidence import read_evidence
from rushdeck.features.tournaments.store.pages import describe
from rushdeck.features.tournaments.store.read import load_for
from rushdeck.infra.common.identifiers import new_id_once
from rushdeck.infra.common.text import required_line
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.rate_limits import RateLimiter
from rushdeck.protocol import (
    EvidencePage,
    NewTournament,
    PageQuery,
    Refusal,
    Strike,
    Tournament,
    TournamentChange,
)

MAX_ANNOUNCEMENT_LENGTH = 500
ROWS_PER_EVIDENCE = 4
"""An entry with its moves costs about as much as this many rows of a leaderboard."""


class Organising:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        random: Random,
        limits: Limits,
        editor: RaceEditor,
        dealer: Dealer,
        sweep: RoundSweep,
    ) -> None:
        self._db, self._clock, self._random, self._limits = db, clock, random, limits
        self._editor, self._dealer, self._sweep = editor, dealer, sweep
        self._made = RateLimiter.hourly(clock, "new tournaments", limits.tournaments_per_hour)

    async def create(self, budget: Budget, player_id: str, wanted: NewTournament) -> Tournament:
        wanted, now = replace(wanted, variant=variant_id(wanted.variant)), self._clock.now()
        id = new_id_once(self._random, player_id, wanted.idempotency_key)
        # Before the schedule is checked, since its first round may have opened by now.
        if await self._db.read_quick(organiser.exists, id):
            return await self._advance_and_describe(id, player_id)
        tournament = schedule.new_tournament(id, player_id, wanted, now)
        budget.charge(prices.DEAL)
        self._made.spend(player_id)
        await self._db.write(organiser.create, tournament, self._limits.max_tournaments_per_player)
        if (lifecycle.deal_due_at(tournament) or 0) <= now:
            with contextlib.suppress(Refusal):  # It is made, and the dealer's job will see to it.
                await self._dealer.deal(tournament.id, budget.address)
        return await self._advance_and_describe(tournament.id, player_id)

    async def change(
        self, budget: Budget, id: str, player_id: str, wanted: TournamentChange
    ) -> Tournament:
        if wanted.variant is not UNSET:
            wanted = replace(wanted, variant=variant_id(wanted.variant))
            budget.charge(prices.DEAL)
        if wanted.rounds is not UNSET:
            await self._pay_for_scoring(budget, id, player_id)
        await self._db.write(organiser.change, id, player_id, wanted, self._clock.now())
        return await self._advance_and_describe(id, player_id)

    async def start(self, budget: Budget, id: str, player_id: str, round: int | None) -> Tournament:
        budget.charge(prices.DEAL)
        tournament = await self._db.read_quick(load_for, id, player_id)
        if tournament.repeat_days and tournament.status == "scheduled":
            self._made.spend(player_id)  # Its opening makes the next edition.
        await self._sweep.advance(id)  # The last game may have ended a moment ago.
        while not await self._db.write(self._sweep.steps.start, id, player_id, round):
            await self._dealer.deal(id, budget.address)
        return await self._advance_and_describe(id, player_id)

    async def end_round(self, id: str, player_id: str, round: int | None) -> Tournament:
        await self._db.write(organiser.end_round, id, player_id, round, self._clock.now())
        return await self._advance_and_describe(id, player_id)

    async def cancel(self, id: str, player_id: str) -> Tournament:
        await self._db.write(organiser.cancel, id, player_id, self._clock.now())
        return await self._advance_and_describe(id, player_id)

    async def admit(self, budget: Budget, id: str, player_id: str, entrant_id: str) -> Tournament:
        if await self._db.read_quick(entrants.was_kicked, id, entrant_id):
            await self._pay_for_scoring(budget, id, player_id)
        await self._db.write(entrants.admit, id, player_id, entrant_id, self._clock.now())
        return await self._advance_and_describe(id, player_id)

    async def kick(self, budget: Budget, id: str, player_id: str, entrant_id: str) -> Tournament:
        await self._pay_for_scoring(budget, id, player_id)
        now = self._clock.now()
        await self._db.write(entrants.kick, self._editor, id, player_id, entrant_id, now)
        return await self._advance_and_describe(id, player_id)

    async def evidence(
        self, budget: Budget, id: str, player_id: str, query: PageQuery
    ) -> EvidencePage:
        budget.charge(prices.describing(rows=query.limit * ROWS_PER_EVIDENCE))
        return await budget.run(
            (read_evidence, id, player_id, query.limit, query.cursor),
            lambda: self._db.read(read_evidence, id, player_id, query),
        )

    async def strike(self, budget: Budget, id: str, player_id: str, wanted: Strike) -> Tournament:
        await self._pay_for_scoring(budget, id, player_id)
        now = self._clock.now()
        await self._db.write(organiser.strike, self._editor, id, player_id, wanted, now)
        return await self._advance_and_describe(id, player_id)

    async def announce(self, id: str, player_id: str, typed: str) -> Tournament:
        text = required_line("text", typed, MAX_ANNOUNCEMENT_LENGTH)
        await self._db.write(organiser.announce, id, player_id, text, self._clock.now())
        return await self._describe(id, player_id)

    async def set_commentator(self, id: str, player_id: str, whom: str, active: bool) -> Tournament:
        now = self._clock.now()
        await self._db.write(organiser.set_commentator, id, player_id, whom, active, now)
        return await self._describe(id, player_id)

    async def _pay_for_scoring(self, budget: Budget, id: str, player_id: str) -> None:
        tournament = await self._db.read_quick(load_for, id, player_id)
        budget.charge(prices.scoring(tournament.size * len(tournament.scored)))

    async def _advance_and_describe(self, id: str, player_id: str) -> Tournament:
        await self._sweep.advance(id)
        return await self._describe(id, player_id)

    async def _describe(self, id: str, player_id: str) -> Tournament:
        return await self._db.read_quick(describe, id, player_id, self._clock.now())
