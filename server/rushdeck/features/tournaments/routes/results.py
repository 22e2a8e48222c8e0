"""Standings, commentary, a tournament's games in bulk, and a club's league table."""

from rushdeck import protocol
from rushdeck.features.players.service.players import Caller, viewer_of
from rushdeck.features.tournaments.service.commentary import Commentary
from rushdeck.features.tournaments.service.entering import Tournaments
from rushdeck.features.tournaments.service.league import Leagues
from rushdeck.features.tournaments.service.standings import Standings
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.downloads import CSV, NDJSON, Csv, Lines
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import (
    CommentaryQuery,
    LeagueQuery,
    LeagueTable,
    Replay,
    StandingsQuery,
)
from rushdeck.protocol import ErrorCode as E

routes = Routes("Tournaments")

_ONE = "/tournaments/{tournament_id}"
_READING = (E.NOT_FOUND, E.FORBIDDEN)


@routes.route(
    "GET", f"{_ONE}/standings", *_READING, E.BAD_CURSOR, cost=Cost.BY_SIZE, allows_read_token=True
)
async def get_standings(
    standings: Standings,
    caller: Caller | None,
    budget: Budget,
    tournament_id: str,
    query: StandingsQuery,
) -> protocol.Standings:
    """Rank the entrants by points, then cards, then time. A running round counts as it stands."""
    return await standings.page(budget, tournament_id, viewer_of(caller), query)


@routes.route(
    "GET",
    f"{_ONE}/standings.csv",
    *_READING,
    cost=Cost.EXPORT,
    media_type=CSV,
    allows_read_token=True,
)
async def download_standings(
    standings: Standings, caller: Caller | None, budget: Budget, tournament_id: str
) -> Csv:
    """Download the whole standings, with a column for each round's points.

    A name that a spreadsheet could take for a formula or a number has an apostrophe before it.
    """
    pieces = await standings.as_csv(budget, tournament_id, viewer_of(caller))
    return Csv(pieces, f"standings-{tournament_id}.csv")


@routes.route("GET", f"{_ONE}/commentary", *_READING, cost=Cost.BY_SIZE, allows_read_token=True)
async def get_commentary(
    commentary: Commentary,
    caller: Caller,
    budget: Budget,
    tournament_id: str,
    query: CommentaryQuery,
) -> protocol.Commentary:
    """Get the boards of the leaders, or of pinned players. Only commentators may."""
    return await commentary.boards(budget, tournament_id, caller.player.id, query)


@routes.route(
    "GET",
    f"{_ONE}/export",
    *_READING,
    E.SEALED,
    cost=Cost.EXPORT,
    media_type=NDJSON,
    allows_read_token=True,
)
async def export_tournament(
    tournaments: Tournaments, caller: Caller | None, budget: Budget, tournament_id: str
) -> Lines[Replay]:
    """Download every race of the rounds that are over, one replay a line."""
    pieces = await tournaments.export(budget, tournament_id, viewer_of(caller))
    return Lines(pieces, f"tournament-{tournament_id}.ndjson")


@routes.route(
    "GET",
    "/clubs/{club_id}/standings",
    *_READING,
    E.BAD_DAY,
    E.BAD_CURSOR,
    cost=Cost.BY_SIZE,
    allows_read_token=True,
)
async def get_league_table(
    leagues: Leagues, caller: Caller, budget: Budget, club_id: str, query: LeagueQuery
) -> LeagueTable:
    """Rank a club's members by their points in its finished tournaments. Only members may."""
    return await leagues.table(budget, club_id, caller.player.id, query)
