"""What moderators can look at."""

from rushdeck.features.moderation.service.lookup import Lookup
from rushdeck.features.players.service.players import Caller
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import (
    ActionPage,
    Evidence,
    EvidencePage,
    EvidenceQuery,
    Overview,
    PageQuery,
    PlayerRecord,
    PlayerRecordPage,
    PlayerResultPage,
    PlayerSearch,
    ReportPage,
    SubjectQuery,
)
from rushdeck.protocol import ErrorCode as E

routes = Routes("Moderation", for_moderators=True)


@routes.route("GET", "/moderation/overview", cost=Cost.BY_SIZE)
async def get_overview(lookup: Lookup, budget: Budget) -> Overview:
    """Count the players, the live races, today's results and what waits for a moderator."""
    return await lookup.overview(budget)


@routes.route("GET", "/moderation/players", E.BAD_CURSOR, cost=Cost.BY_SIZE)
async def search_players(lookup: Lookup, budget: Budget, query: PlayerSearch) -> PlayerRecordPage:
    """Search all players, banned ones too. An exact match comes first, and then the newest."""
    return await lookup.players(budget, query)


@routes.route("GET", "/moderation/players/{player_id}", E.NOT_FOUND, cost=Cost.BY_SIZE)
async def get_player_record(lookup: Lookup, budget: Budget, player_id: str) -> PlayerRecord:
    """Get a player as a moderator sees them."""
    return await lookup.player(budget, player_id)


@routes.route(
    "GET", "/moderation/players/{player_id}/results", E.NOT_FOUND, E.BAD_CURSOR, cost=Cost.BY_SIZE
)
async def list_player_results(
    lookup: Lookup, budget: Budget, player_id: str, query: PageQuery
) -> PlayerResultPage:
    """List a player's results, newest first, with those of unlisted races."""
    return await lookup.results(budget, player_id, query)


@routes.route("GET", "/moderation/reports", E.BAD_CURSOR, cost=Cost.BY_SIZE)
async def list_reports(lookup: Lookup, budget: Budget, query: SubjectQuery) -> ReportPage:
    """List the open reports, oldest first. Those about one thing are merged."""
    return await lookup.reports(budget, query)


@routes.route("GET", "/moderation/evidence", E.BAD_CURSOR, cost=Cost.BY_SIZE)
async def list_evidence(lookup: Lookup, budget: Budget, query: EvidenceQuery) -> EvidencePage:
    """List the ranked results with signs of cheating that wait for a moderator, latest first."""
    return await lookup.evidence(budget, query)


@routes.route("GET", "/moderation/evidence/{race_id}/{seat}", E.NOT_FOUND, cost=Cost.BY_SIZE)
async def get_evidence(
    lookup: Lookup, caller: Caller, budget: Budget, race_id: str, seat: int
) -> Evidence:
    """Get one result's evidence. On a sealed deal, it has moves once the caller opens a replay."""
    return await lookup.evidence_of_result(budget, caller.player.id, race_id, seat)


@routes.route("GET", "/moderation/log", E.BAD_CURSOR, cost=Cost.BY_SIZE)
async def list_actions(lookup: Lookup, budget: Budget, query: SubjectQuery) -> ActionPage:
    """List what was done from the console and the shell, newest first."""
    return await lookup.log(budget, query)
