"""Leaderboards."""

from rushdeck.features.leaderboards.service import Leaderboards
from rushdeck.features.players.service.players import Caller, viewer_of
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import (
    BoardQuery,
    Leaderboard,
    PeriodLeaderboard,
    RatingLeaderboard,
)
from rushdeck.protocol import ErrorCode as E

routes = Routes("Leaderboards")

_PAGING = (E.UNKNOWN_VARIANT, E.BAD_CURSOR, E.NOT_FOUND, E.FORBIDDEN)


@routes.route(
    "GET",
    "/leaderboards/{variant}/week/{week}",
    *_PAGING,
    E.BAD_DAY,
    cost=Cost.BY_SIZE,
    token_only_with="club",
    allows_read_token=True,
)
async def get_week_leaderboard(
    leaderboards: Leaderboards,
    caller: Caller | None,
    budget: Budget,
    variant: str,
    week: str,
    query: BoardQuery,
) -> PeriodLeaderboard:
    """Rank the summed daily results of an ISO week: `current`, or one such as 2026-W52."""
    return await leaderboards.of_week(budget, viewer_of(caller), variant, week, query)


@routes.route(
    "GET",
    "/leaderboards/{variant}/month/{month}",
    *_PAGING,
    E.BAD_DAY,
    cost=Cost.BY_SIZE,
    token_only_with="club",
    allows_read_token=True,
)
async def get_month_leaderboard(
    leaderboards: Leaderboards,
    caller: Caller | None,
    budget: Budget,
    variant: str,
    month: str,
    query: BoardQuery,
) -> PeriodLeaderboard:
    """Rank the summed daily results of a month: `current`, or one such as 2026-12."""
    return await leaderboards.of_month(budget, viewer_of(caller), variant, month, query)


@routes.route(
    "GET",
    "/leaderboards/{variant}/fastest",
    *_PAGING,
    cost=Cost.BY_SIZE,
    token_only_with="club",
    allows_read_token=True,
)
async def get_fastest_wins(
    leaderboards: Leaderboards,
    caller: Caller | None,
    budget: Budget,
    variant: str,
    query: BoardQuery,
) -> Leaderboard:
    """Rank each player's fastest win in a daily, a rated race or practice on a fresh deal."""
    return await leaderboards.fastest(budget, viewer_of(caller), variant, query)


@routes.route(
    "GET",
    "/leaderboards/{variant}/ratings",
    *_PAGING,
    cost=Cost.BY_SIZE,
    token_only_with="club",
    allows_read_token=True,
)
async def get_rating_leaderboard(
    leaderboards: Leaderboards,
    caller: Caller | None,
    budget: Budget,
    variant: str,
    query: BoardQuery,
) -> RatingLeaderboard:
    """Rank the ratings that are no longer provisional."""
    return await leaderboards.ratings(budget, viewer_of(caller), variant, query)
