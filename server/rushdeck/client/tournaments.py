"""The routes about finding, entering and following tournaments."""

from collections.abc import AsyncIterator, Sequence

from rushdeck.client.transport import Transport
from rushdeck.protocol import (
    Commentary,
    EntrantPage,
    LeagueTable,
    NewAttempt,
    Race,
    Replay,
    Standings,
    Tournament,
    TournamentPage,
)


class TournamentRoutes(Transport):
    async def tournaments(
        self,
        *,
        club: str | None = None,
        mine: bool | None = None,
        over: bool | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> TournamentPage:
        """The listed ones, a club's or the caller's own. With `over`, those that have finished."""
        return await self._get(
            TournamentPage,
            "tournaments",
            club=club,
            mine=mine,
            over=over,
            limit=limit,
            cursor=cursor,
        )

    async def tournament(self, tournament_id: str) -> Tournament:
        return await self._get(Tournament, "tournaments", tournament_id)

    async def entrants(
        self,
        tournament_id: str,
        *,
        status: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> EntrantPage:
        """The organiser can also ask for those who are `pending`, `withdrawn` or `kicked`."""
        path = ("tournaments", tournament_id, "entrants")
        return await self._get(EntrantPage, *path, status=status, limit=limit, cursor=cursor)

    async def join_tournament(self, tournament_id: str) -> Tournament:
        """With `approval`, the answer's `entry` is `pending` until the organiser admits it."""
        path = ("tournaments", tournament_id, "join")
        return await self._send("POST", path, Tournament, repeatable=True)

    async def withdraw(self, tournament_id: str) -> Tournament:
        """Leave a tournament, and resign any game in it. Results so far stay in the standings."""
        path = ("tournaments", tournament_id, "withdraw")
        return await self._send("POST", path, Tournament, repeatable=True)

    async def attempt_round(
        self, tournament_id: str, round: int, *, device: str | None = None
    ) -> Race:
        """The caller's one race of a round. In a window round, the first call starts its clock."""
        path = ("tournaments", tournament_id, "rounds", round, "attempt")
        return await self._send("POST", path, Race, NewAttempt(device), repeatable=True)

    async def standings(
        self,
        tournament_id: str,
        *,
        around: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Standings:
        """`around` is a player's id, and centres the page on them."""
        path = ("tournaments", tournament_id, "standings")
        return await self._get(Standings, *path, around=around, limit=limit, cursor=cursor)

    async def standings_csv(self, tournament_id: str) -> bytes:
        """The whole standings, as a CSV file."""
        path = ("tournaments", tournament_id, "standings.csv")
        return await self._fetch("GET", path, repeatable=True)

    async def commentary(
        self, tournament_id: str, *, players: Sequence[str] = (), limit: int | None = None
    ) -> Commentary:
        """The boards of the players with these ids, and then the leaders'. For commentators."""
        path = ("tournaments", tournament_id, "commentary")
        return await self._get(Commentary, *path, players=",".join(players) or None, limit=limit)

    def export_tournament(self, tournament_id: str) -> AsyncIterator[Replay]:
        """Every race of the rounds that are over, streamed in the order of the rounds."""
        return self._lines(Replay, "tournaments", tournament_id, "export")

    async def league_table(
        self,
        club_id: str,
        period: str = "all",
        *,
        around: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> LeagueTable:
        """`period` is `all`, `month`, `year`, or written like `2026-12` or `2026`."""
        path = ("clubs", club_id, "standings")
        return await self._get(
            LeagueTable, *path, period=period, around=around, limit=limit, cursor=cursor
        )
