"""A day's leaderboard."""

from rushdeck.features.daily.service.challenges import Dailies
from rushdeck.features.leaderboards.service import Leaderboards
from rushdeck.features.players.service.players import Caller, viewer_of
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

_PAGING = (E.UNKNOWN_VARIANT, E.BAD_CURSOR, E.NOT_FOUND, E.FORBIDDEN)


@routes.route(
    "GET",
    "/daily/{variant}/{day}/leaderboard",
    *_PAGING,
    E.BAD_DAY,
    cost=Cost.BY_SIZE,
    token_only_with="club",
    allows_read_token=True,
)
async def get_daily_leaderboard(
    leaderboards: Leaderboards,
    dailies: Dailies,
    caller: Caller | None,
    budget: Budget,
    variant: str,
    day: str,
    query: BoardQuery,
) -> Leaderboard:
    """Rank a day's ended attempts, by cards placed and then by time."""
    return await leaderboards.of_day(
        budget, viewer_of(caller), *await dailies.find(variant, day), query
    )


@routes.route(
    "GET",
    "/daily/{variant}/{day}/leaderboard.csv",
    E.UNKNOWN_VARIANT,
    E.BAD_DAY,
    E.NOT_FOUND,
    E.FORBIDDEN,
    cost=Cost.EXPORT,
    token_only_with="club",
    media_type=CSV,
    allows_read_token=True,
)
async def download_daily_leaderboard(
    dailies: Dailies,
    leaderboards: Leaderboards,
    caller: Caller | None,
    budget: Budget,
    variant: str,
    day: str,
    query: BoardChoice,
) -> Csv:
    """Download a day's whole leaderboard.

    A name that a spreadsheet could take for a formula or a number has an apostrophe before it.
    """
    variant, found = await dailies.find(variant, day)
    pieces = await leaderboards.day_as_csv(budget, viewer_of(caller), variant, found, query)
    return Csv(pieces, f"{variant}-{found}.csv")
