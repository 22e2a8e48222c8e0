"""Finding, making and entering races."""

from collections.abc import Callable

from rushdeck import protocol
from rushdeck.domain import lifecycle, lobby, views
from rushdeck.domain.identifiers import new_id, new_seed
from rushdeck.domain.race import Race
from rushdeck.protocol import ErrorCode, NewRace, Player, RacePage, RaceQuery, Refusal, Strength
from rushdeck.rules import BadSeed, check_seed
from rushdeck.service.core import Core
from rushdeck.service.variants import variant_id
from rushdeck.store.hosting import host_race, host_rematch
from rushdeck.store.races import listed_races, load_race


class Races:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._allowance = {
            "waiting": core.limits.max_lobbies_per_player,
            "running": core.limits.max_races_per_player,
        }

    async def create(self, host: Player, wanted: NewRace) -> protocol.Race:
        core, now = self._core, self._core.clock.now()
        draft = Race(
            id=new_id(core.random),
            variant=variant_id(wanted.variant),
            seed=new_seed(core.random),
            custom_seed=_names_its_deal(wanted),
            day=wanted.day,
            capacity=wanted.seats,
            time_limit_s=wanted.time_limit_s,
            countdown_s=wanted.countdown_s,
            open=wanted.open,
            listed=wanted.listed,
            creator_id=host.id,
            created_at=now,
            active_at=now,
        )
        race = await core.db.write(host_race, draft, host, wanted, self._allowance)
        return views.summary(race, host.id)

    async def rematch(self, race_id: str, host: Player) -> tuple[protocol.Race, bool]:
        """The race that follows, and whether this call made it."""
        core = self._core
        fresh = new_id(core.random), new_seed(core.random)
        race, is_new = await core.db.write(
            host_rematch, core.editor, race_id, host, fresh, core.clock.now(), self._allowance
        )
        return views.summary(race, host.id), is_new

    async def get(self, race_id: str, viewer: str | None) -> protocol.Race:
        return views.summary(await self._core.db.glance(load_race, race_id), viewer)

    async def listed(self, query: RaceQuery) -> RacePage:
        races, cursor = await self._core.db.read(listed_races, query)
        return RacePage([views.summary(race, None) for race in races], cursor)

    async def join(self, race_id: str, player: Player) -> protocol.Race:
        return await self._act(race_id, player.id, lambda r, _, now: lobby.join(r, player, now))

    async def add_bot(self, race_id: str, player_id: str, strength: Strength) -> protocol.Race:
        return await self._act(
            race_id, player_id, lambda race, host, now: lobby.add_bot(race, host, strength, now)
        )

    async def ready(self, race_id: str, player_id: str) -> protocol.Race:
        return await self._act(race_id, player_id, lobby.ready)

    async def start(self, race_id: str, player_id: str) -> protocol.Race:
        return await self._act(race_id, player_id, lobby.start)

    async def leave(self, race_id: str, player_id: str) -> protocol.Race:
        return await self._act(race_id, player_id, lobby.leave)

    async def resign(self, race_id: str, player_id: str) -> protocol.Race:
        return await self._act(race_id, player_id, lifecycle.resign)

    async def _act(
        self, race_id: str, player_id: str, action: Callable[[Race, str, int], None]
    ) -> protocol.Race:
        race = await self._core.edit_race(race_id, lambda race, now: action(race, player_id, now))
        return views.summary(race, player_id)


def _names_its_deal(wanted: NewRace) -> bool:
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
