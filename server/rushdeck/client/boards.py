"""The routes about daily challenges and leaderboards."""

from collections.abc import AsyncIterator
from datetime import date
from typing import TypedDict, Unpack

from rushdeck.client.transport import Transport
from rushdeck.protocol import (
    Daily,
    DailyPage,
    Leaderboard,
    NewAttempt,
    PeriodLeaderboard,
    Race,
    RatingLeaderboard,
    Replay,
)


class BoardOptions(TypedDict, total=False):
    """The fields of `BoardQuery`, as keywords."""

    limit: int | None
    cursor: str | None
    around: str | None
    bots: bool | None
    flagged: bool | None
    club: str | None


class BoardRoutes(Transport):
    async def daily(self, variant: str, day: date | str = "today") -> Daily:
        return await self._get(Daily, "daily", variant, day)

    async def dailies(
        self, variant: str, *, limit: int | None = None, cursor: str | None = None
    ) -> DailyPage:
        """The archive, newest first."""
        return await self._get(DailyPage, "daily", variant, limit=limit, cursor=cursor)

    async def attempt_daily(self, variant: str, *, device: str | None = None) -> Race:
        """Start or resume the caller's attempt at today's challenge. It counts down at once.

        `device` is a random id that an app keeps whoever plays, as evidence of second names.
        """
        path = ("daily", variant, "today", "attempt")
        return await self._send("POST", path, Race, NewAttempt(device), repeatable=True)

    async def daily_leaderboard(
        self, variant: str, day: date | str = "today", **options: Unpack[BoardOptions]
    ) -> Leaderboard:
        return await self._get(Leaderboard, "daily", variant, day, "leaderboard", **options)

    async def daily_leaderboard_csv(
        self,
        variant: str,
        day: date | str = "today",
        *,
        bots: bool = False,
        flagged: bool = True,
        club: str | None = None,
    ) -> bytes:
        """The whole leaderboard, as a CSV file."""
        path = ("daily", variant, day, "leaderboard.csv")
        query = {"bots": bots, "flagged": flagged, "club": club}
        return await self._fetch("GET", path, query=query, repeatable=True)

    def export_day(self, variant: str, day: date | str) -> AsyncIterator[Replay]:
        """Every attempt at an unsealed day's challenge, streamed."""
        return self._lines(Replay, "daily", variant, day, "export")

    async def week_leaderboard(
        self, variant: str, week: str = "current", **options: Unpack[BoardOptions]
    ) -> PeriodLeaderboard:
        """`week` is written like `2026-W52`."""
        return await self._get(PeriodLeaderboard, "leaderboards", variant, "week", week, **options)

    async def month_leaderboard(
        self, variant: str, month: str = "current", **options: Unpack[BoardOptions]
    ) -> PeriodLeaderboard:
        """`month` is written like `2026-12`."""
        path = ("leaderboards", variant, "month", month)
        return await self._get(PeriodLeaderboard, *path, **options)

    async def fastest_leaderboard(
        self, variant: str, **options: Unpack[BoardOptions]
    ) -> Leaderboard:
        return await self._get(Leaderboard, "leaderboards", variant, "fastest", **options)

    async def rating_leaderboard(
        self, variant: str, **options: Unpack[BoardOptions]
    ) -> RatingLeaderboard:
        return await self._get(RatingLeaderboard, "leaderboards", variant, "ratings", **options)
