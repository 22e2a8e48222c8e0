"""Making, joining and running clubs."""

from functools import partial
from random import Random

from rushdeck.features.clubs.model import ClubLimits
from rushdeck.features.clubs.store import read, write
from rushdeck.infra.common.identifiers import new_id
from rushdeck.infra.common.text import required_line
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.protocol import Club, ClubList, ClubRole, Member, MemberPage, PageQuery


class Clubs:
    def __init__(self, db: Database, clock: Clock, random: Random, limits: Limits) -> None:
        self._db, self._clock, self._random = db, clock, random
        self._limits = ClubLimits(
            joined=limits.max_clubs_per_player,
            owned=limits.max_owned_clubs_per_player,
            made_per_hour=limits.clubs_per_hour,
            members=limits.max_members_per_club,
        )

    async def create(self, owner_id: str, name: str) -> Club:
        name = required_line("name", name)
        club_id, code, now = new_id(self._random), new_id(self._random), self._clock.now()
        return await self._db.write(write.create, club_id, name, code, owner_id, self._limits, now)

    async def get(self, club_id: str, viewer_id: str | None, code: str | None) -> Club:
        return await self._db.read_quick(read.read_club, club_id, viewer_id, code)

    async def of_player(self, budget: Budget, player_id: str) -> ClubList:
        budget.charge(
            prices.listing_clubs(len(await self._db.read_quick(read.club_ids_of, player_id)))
        )
        load = partial(self._db.read, read.clubs_of, player_id)
        return ClubList(await budget.run((read.clubs_of, player_id), load))

    async def rename(self, club_id: str, caller_id: str, name: str) -> Club:
        return await self._db.write(write.rename, club_id, caller_id, required_line("name", name))

    async def replace_code(self, club_id: str, caller_id: str) -> Club:
        return await self._db.write(write.replace_code, club_id, caller_id, new_id(self._random))

    async def join(self, club_id: str, player_id: str, code: str) -> Club:
        now = self._clock.now()
        return await self._db.write(write.join, club_id, player_id, code, self._limits, now)

    async def leave(self, club_id: str, player_id: str) -> None:
        await self._db.write(write.leave, club_id, player_id)

    async def members(
        self, budget: Budget, club_id: str, viewer_id: str, query: PageQuery
    ) -> MemberPage:
        budget.charge(prices.describing(rows=query.limit))
        load = partial(self._db.read, read.member_page, club_id, viewer_id, query)
        key = read.member_page, club_id, viewer_id, query.limit, query.cursor
        return await budget.run(key, load)

    async def set_role(
        self, club_id: str, caller_id: str, player_id: str, role: ClubRole
    ) -> Member:
        return await self._db.write(
            write.set_role, club_id, caller_id, player_id, role, self._limits
        )

    async def remove(self, club_id: str, caller_id: str, player_id: str) -> None:
        await self._db.write(write.remove, club_id, caller_id, player_id, new_id(self._random))
