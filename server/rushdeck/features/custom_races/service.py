"""Races that players set up themselves, and their rematches."""

from contextlib import suppress
from random import Random

from rushdeck import protocol
from rushdeck.features.custom_races.store import (
    Allowance,
    create_race,
    create_rematch,
    surplus_practice,
)
from rushdeck.features.deals.service.variants import variant_id
from rushdeck.features.invitations.service import Invitations
from rushdeck.features.races.model import unseating, views
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.service.races import Races
from rushdeck.features.races.store.read import load_race, load_races
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.common.identifiers import new_id, new_id_once, new_seed
from rushdeck.infra.common.text import one_line
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.protocol import ErrorCode, NewRace, Player, Refusal
from rushdeck.rules import BadSeed, check_seed


class CustomRaces:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        random: Random,
        limits: Limits,
        editor: RaceEditor,
        races: Races,
        invitations: Invitations,
        chosen_seed: str | None = None,
    ) -> None:
        self._db, self._clock, self._random = db, clock, random
        self._editor, self._races = editor, races
        self._invitations, self._chosen_seed = invitations, chosen_seed
        self._allowance = Allowance(
            {"waiting": limits.max_lobbies_per_player, "running": limits.max_races_per_player},
            seats=limits.max_seats_per_player,
            invitations=limits.max_invitations_per_player,
        )

    async def create(self, budget: Budget, host: Player, wanted: NewRace) -> protocol.Race:
        if wanted.ghost:
            earlier = await self._db.read_quick(load_race, wanted.ghost.race_id)
            seat = earlier.seat(wanted.ghost.seat)
            budget.charge(prices.storing_moves(seat.n if seat else 0))
        now, title = self._clock.now(), one_line("title", wanted.title or "") or None
        draft = Race(
            id=new_id_once(self._random, host.id, wanted.idempotency_key),
            variant=variant_id(wanted.variant),
            seed=self._chosen_seed or new_seed(self._random),
            custom_seed=_chooses_its_deal(wanted),
            day=wanted.day,
            capacity=wanted.seats,
            time_limit_s=wanted.time_limit_s,
            countdown_s=wanted.countdown_s,
            open=wanted.open,
            listed=wanted.listed,
            title=title,
            titled_by=host.id if title else None,
            chosen_difficulty=wanted.difficulty,
            creator_id=host.id,
            created_at=now,
            active_at=now,
        )
        with self._invitations.sending(budget, host.id, _count_invited(wanted, host.id)):
            race = await self._db.write(
                create_race, self._editor, draft, host, wanted, self._allowance
            )
        await self._end_surplus_practice(race)
        return views.summary(race, host.id)

    async def rematch(
        self, budget: Budget, race_id: str, host: Player
    ) -> tuple[protocol.Race, bool]:
        """The race that follows, and whether this call made it."""
        fresh = new_id(self._random), self._chosen_seed or new_seed(self._random)
        played = await self._db.read_quick(load_race, race_id)
        if bots := sum(seat.kind == "bot" for seat in played.seats):
            self._races.pay_for_bots(budget, fresh[0], bots)
        # The first offer is free, or a long series of games would run into the limit.
        earlier = await self._db.read_quick(
            load_races, [played.rematch_id] if played.rematch_id else []
        )
        is_repeated = any(offer.status == "cancelled" for offer in earlier)
        with self._invitations.sending(budget, host.id, is_repeated * (len(played.players) - 1)):
            race, is_new = await self._db.write(
                create_rematch,
                self._editor,
                race_id,
                host,
                fresh,
                self._clock.now(),
                self._allowance,
            )
        if is_new:
            await self._end_surplus_practice(race)
        return views.summary(race, host.id), is_new

    async def _end_surplus_practice(self, new: Race) -> None:
        if new.capacity > 1:
            return
        # The new race is made whatever happens here, and the next one would try again.
        with suppress(Unavailable):
            for race_id in await self._db.read_quick(
                surplus_practice, new.creator_id, self._allowance
            ):
                await self._races.edit(race_id, unseating.end_practice)


def _count_invited(wanted: NewRace, host_id: str) -> int:
    """Refuses more than there are seats for."""
    count = len(set(wanted.invite) - {host_id})
    needed = 1 + bool(wanted.ghost) + count
    if count and needed > wanted.seats:
        message = (
            f"seats: With these invitations the race needs {needed} seats, not {wanted.seats}."
        )
        raise Refusal(ErrorCode.BAD_REQUEST, message)
    return count


def _chooses_its_deal(wanted: NewRace) -> bool:
    """Whether the deal could be known in advance. Refuses a choice that makes no sense."""
    choices = ("seed", "day", "ghost", "difficulty")
    given = [choice for choice in choices if getattr(wanted, choice) is not None]
    if len(given) > 1:
        raise Refusal(ErrorCode.BAD_REQUEST, f"Give only one of {' and '.join(given)}.")
    if wanted.ghost and wanted.seats < 2:
        raise Refusal(ErrorCode.BAD_REQUEST, "A race with a ghost needs at least two seats.")
    if wanted.seed is not None:
        try:
            check_seed(wanted.seed)
        except BadSeed as error:
            raise Refusal(ErrorCode.BAD_SEED, str(error)) from None
    return bool(given) and wanted.difficulty is None
