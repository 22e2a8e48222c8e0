"""What anybody may know about a player."""

from msgspec.structs import replace

from rushdeck.features.deals.service.variants import variant_id
from rushdeck.features.players.model.names import fold_name
from rushdeck.features.profiles.store import (
    find_players,
    read_history,
    read_profile,
    read_rating_history,
)
from rushdeck.features.races.service.pages import race_page
from rushdeck.infra.common.text import is_printable
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.json_stream import JsonStream
from rushdeck.protocol import (
    ErrorCode,
    FoundPlayers,
    HistoryQuery,
    PageQuery,
    Profile,
    RacePage,
    RatingHistory,
    Refusal,
)


class Profiles:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock

    async def get(self, player_id: str) -> Profile:
        return await self._db.read(read_profile, player_id, self._clock.now())

    async def find(self, typed: str) -> FoundPlayers:
        name = " ".join(typed.split())
        folded = fold_name(name)
        if not folded:
            raise Refusal(ErrorCode.BAD_REQUEST, "name: Give at least the name's first letter.")
        # No name has such a character, and PostgreSQL would fail on some.
        return FoundPlayers(
            await self._db.read_quick(find_players, name) if is_printable(folded) else []
        )

    async def history(
        self, budget: Budget, player_id: str, viewer: str | None, query: HistoryQuery
    ) -> JsonStream[RacePage]:
        if query.variant is not None:
            query = replace(query, variant=variant_id(query.variant))
        page = await budget.read(self._db, read_history, player_id, viewer, query)
        return race_page(self._db, budget, page, viewer)

    async def ratings(self, player_id: str, variant: str, query: PageQuery) -> RatingHistory:
        return await self._db.read(read_rating_history, player_id, variant_id(variant), query)
