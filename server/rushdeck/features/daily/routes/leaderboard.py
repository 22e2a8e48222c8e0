"""A day's leaderboard."""

from rushdeck.features.daily.service.challenges import Dailies
from rushdeck.features.leaderboards.service import Leaderboards
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.downloads import CSV, Csv
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import (
    BoardQuery,
    Leaderboard,
)
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol.leaderboards import BoardChoice

routes = Routes("Leaderboards")

_PAGING = (E.UNKNOWN_VARIANT, E.BAD_CURSOR, E.NOT_FOUND)


@routes.route("GET", "/daily/{variant}/{day}/leaderboard", *_PAGING, E.BAD_DAY, cost=Cost.BY_SIZE)
async def get_daily_leaderboard(
    leaderboards: Leaderboards,
    dailies: Dailies,
    budget: Budget,
    variant: str,
    day: str,
    query: BoardQuery,
) -> Leaderboard:
    """Rank a day's ended attempts, by cards placed and then by time."""
    return await leaderboards.of_day(budget, *await dailies.find(variant, day), query)


@routes.route(
    "GET",
    "/daily/{variant}/{day}/leaderboard.csv",
    E.UNKNOWN_VARIANT,
    E.BAD_DAY,
    E.NOT_FOUND,
    cost=Cost.EXPORT,
    media_type=CSV,
)
async def download_daily_leaderboard(
    dailies: Dailies,
    leaderboards: Leaderboards,
    budget: Budget,
    variant: str,
    day: str,
    query: BoardChoice,
) -> Csv:
    """Download a day's whole leaderboard.

    A name that a spreadsheet could take for a formula or a number has an apostrophe before it.
    """
    variant, found = await dailies.find(variant, day)
    return Csv(leaderboards.day_as_csv(budget, variant, found, query), f"{variant}-{found}.csv")
