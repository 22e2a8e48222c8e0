"""What anybody may know about a player."""

from msgspec.structs import replace

from rushdeck.domain import views
from rushdeck.protocol import HistoryQuery, PageQuery, Profile, RacePage, RatingHistory
from rushdeck.service.clock import Clock
from rushdeck.service.variants import variant_id
from rushdeck.store.database import Database
from rushdeck.store.profiles import read_history, read_profile, read_rating_history


class Profiles:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock

    async def get(self, player_id: str) -> Profile:
        return await self._db.read(read_profile, player_id, self._clock.now())

    async def history(self, player_id: str, viewer: str | None, query: HistoryQuery) -> RacePage:
        if query.variant is not None:
            query = replace(query, variant=variant_id(query.variant))
        races, cursor = await self._db.read(read_history, player_id, viewer, query)
        return RacePage([views.summary(race, viewer) for race in races], cursor)

    async def ratings(self, player_id: str, variant: str, query: PageQuery) -> RatingHistory:
        return await self._db.read(read_rating_history, player_id, variant_id(variant), query)
