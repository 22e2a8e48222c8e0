"""The daily challenge."""

from rushdeck.features.daily.service.challenges import Dailies
from rushdeck.features.players.service.players import Caller, viewer_of
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.routing import Cost, Reply, Routes
from rushdeck.protocol import Daily, DailyPage, NewAttempt, PageQuery, Race
from rushdeck.protocol import ErrorCode as E

routes = Routes("Daily")


@routes.route(
    "GET",
    "/daily/{variant}",
    E.UNKNOWN_VARIANT,
    E.BAD_CURSOR,
    cost=Cost.BY_SIZE,
    allows_read_token=True,
)
async def list_dailies(
    dailies: Dailies, caller: Caller | None, budget: Budget, variant: str, query: PageQuery
) -> DailyPage:
    """List the challenges of past days, newest first."""
    return await dailies.archive(budget, variant, query, viewer_of(caller))


@routes.route(
    "GET",
    "/daily/{variant}/{day}",
    E.UNKNOWN_VARIANT,
    E.BAD_DAY,
    E.NOT_FOUND,
    cost=Cost.FLAT,
    allows_read_token=True,
)
async def get_daily(dailies: Dailies, caller: Caller | None, variant: str, day: str) -> Daily:
    """Get a day's challenge. `day` is `today` or a UTC date such as 2026-12-25."""
    return await dailies.get(variant, day, viewer_of(caller))


@routes.route(
    "POST", "/daily/{variant}/today/attempt", E.UNKNOWN_VARIANT, cost=Cost.FLAT, statuses=(201, 200)
)
async def attempt_daily(
    dailies: Dailies, caller: Caller, address: str, variant: str, body: NewAttempt
) -> Reply[Race]:
    """Begin the caller's one attempt of the day, or get it back. It counts down by itself."""
    race, is_new = await dailies.attempt(variant, caller.player, address, body.device)
    return Reply(race, 201 if is_new else 200)
