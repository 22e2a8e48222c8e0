"""Leaderboards."""

import contextlib

from starlette.responses import Response, StreamingResponse
from starlette.types import Send

from rushdeck.api.operations import Routes
from rushdeck.protocol import (
    BoardQuery,
    Leaderboard,
    PeriodLeaderboard,
    RatingLeaderboard,
    Refusal,
)
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol.leaderboards import BoardChoice
from rushdeck.service.admission import Admission
from rushdeck.service.daily import Dailies
from rushdeck.service.leaderboards import Leaderboards

routes = Routes("Leaderboards")

CSV = "text/csv"
_PAGING = (E.UNKNOWN_VARIANT, E.BAD_CURSOR, E.NOT_FOUND)


class _Download(StreamingResponse):
    async def stream_response(self, send: Send) -> None:
        # Left unfinished, the response breaks its connection: a part never passes for the whole.
        with contextlib.suppress(Refusal):
            await super().stream_response(send)


@routes.route("GET", "/daily/{variant}/{day}/leaderboard", *_PAGING, E.BAD_DAY)
async def get_daily_leaderboard(
    leaderboards: Leaderboards, dailies: Dailies, variant: str, day: str, query: BoardQuery
) -> Leaderboard:
    """Rank a day's ended attempts, by cards placed and then by time."""
    return await leaderboards.of_day(*await dailies.find(variant, day), query)


@routes.route(
    "GET",
    "/daily/{variant}/{day}/leaderboard.csv",
    E.UNKNOWN_VARIANT,
    E.BAD_DAY,
    E.NOT_FOUND,
    media_type=CSV,
)
async def download_daily_leaderboard(
    dailies: Dailies,
    admission: Admission,
    leaderboards: Leaderboards,
    address: str,
    variant: str,
    day: str,
    query: BoardChoice,
) -> Response:
    """Download a day's whole leaderboard.

    A name that a spreadsheet could take for a formula or a number has an apostrophe before it.
    """
    variant, found = await dailies.find(variant, day)
    admission.downloads.spend(address)
    lines = leaderboards.day_as_csv(variant, found, query)
    saving = {"Content-Disposition": f'attachment; filename="{variant}-{found}.csv"'}
    return _Download(lines, media_type=CSV, headers=saving)


@routes.route("GET", "/leaderboards/{variant}/week/{week}", *_PAGING, E.BAD_DAY)
async def get_week_leaderboard(
    leaderboards: Leaderboards, variant: str, week: str, query: BoardQuery
) -> PeriodLeaderboard:
    """Rank the summed daily results of an ISO week: `current`, or one such as 2026-W52."""
    return await leaderboards.of_week(variant, week, query)


@routes.route("GET", "/leaderboards/{variant}/month/{month}", *_PAGING, E.BAD_DAY)
async def get_month_leaderboard(
    leaderboards: Leaderboards, variant: str, month: str, query: BoardQuery
) -> PeriodLeaderboard:
    """Rank the summed daily results of a month: `current`, or one such as 2026-12."""
    return await leaderboards.of_month(variant, month, query)


@routes.route("GET", "/leaderboards/{variant}/fastest", *_PAGING)
async def get_fastest_wins(
    leaderboards: Leaderboards, variant: str, query: BoardQuery
) -> Leaderboard:
    """Rank each player's fastest win in a daily, a rated race or practice on a fresh deal."""
    return await leaderboards.fastest(variant, query)


@routes.route("GET", "/leaderboards/{variant}/ratings", *_PAGING)
async def get_rating_leaderboard(
    leaderboards: Leaderboards, variant: str, query: BoardQuery
) -> RatingLeaderboard:
    """Rank the ratings that are no longer provisional."""
    return await leaderboards.ratings(variant, query)
