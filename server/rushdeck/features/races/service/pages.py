"""Pages of races. A page may hold 20,000 seats, so it is paid for first and built in pieces."""

from collections.abc import AsyncIterator, Mapping
from functools import partial

from rushdeck.features.races.model import views
from rushdeck.features.races.store.read import RaceIds, load_races
from rushdeck.infra.common.batches import batches_by_weight
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.json_stream import HOLE, JsonStream, encode, fill_list
from rushdeck.protocol import RacePage

SEATS_PER_READ = 200
SEATS_PER_RACE = 3
"""Describing a race itself costs about as much as this many of its seats."""


def race_page(
    db: Database, budget: Budget, page: RaceIds, viewer: str | None
) -> JsonStream[RacePage]:
    budget.charge(prices.describing(seats=sum(page.seat_counts.values())))
    batches = race_batches(page.seat_counts)

    async def describe(race_ids: tuple[str, ...]) -> list[bytes]:
        return [encode(views.summary(race, viewer)) for race in await db.read(load_races, race_ids)]

    async def races() -> AsyncIterator[bytes]:
        for race_ids in batches:
            if found := await budget.run(("races", race_ids, viewer), partial(describe, race_ids)):
                yield b",".join(found)

    template = encode(RacePage(HOLE, page.next))
    return JsonStream(fill_list(template, races()), is_long=len(batches) > 1)


def race_batches(
    seat_counts: Mapping[str, int], seats: int = SEATS_PER_READ
) -> list[tuple[str, ...]]:
    """Race ids, in groups that are quick to load."""
    return batches_by_weight(seat_counts, lambda id_: SEATS_PER_RACE + seat_counts[id_], seats)
