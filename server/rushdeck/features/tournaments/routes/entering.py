"""Finding a tournament, entering it and playing its rounds."""

from rushdeck.features.players.service.players import Caller, viewer_of
from rushdeck.features.tournaments.service.entering import Tournaments
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.routing import Cost, Reply, Routes
from rushdeck.protocol import (
    EntrantPage,
    EntrantQuery,
    NewAttempt,
    Race,
    Tournament,
    TournamentPage,
    TournamentQuery,
)
from rushdeck.protocol import ErrorCode as E

routes = Routes("Tournaments")

_ONE = "/tournaments/{tournament_id}"
_READING = (E.NOT_FOUND, E.FORBIDDEN)


@routes.route(
    "GET", "/tournaments", *_READING, E.BAD_CURSOR, cost=Cost.BY_SIZE, allows_read_token=True
)
async def list_tournaments(
    tournaments: Tournaments, caller: Caller | None, budget: Budget, query: TournamentQuery
) -> TournamentPage:
    """List the tournaments that are `listed`, a club's, or the caller's own."""
    return await tournaments.listed(budget, viewer_of(caller), query)


@routes.route("GET", _ONE, *_READING, cost=Cost.FLAT, allows_read_token=True)
async def get_tournament(
    tournaments: Tournaments, caller: Caller | None, tournament_id: str
) -> Tournament:
    """Get a tournament with its rounds. Its id is its invitation, unless it is a club's."""
    return await tournaments.get(tournament_id, viewer_of(caller))


@routes.route(
    "GET", f"{_ONE}/entrants", *_READING, E.BAD_CURSOR, cost=Cost.BY_SIZE, allows_read_token=True
)
async def list_entrants(
    tournaments: Tournaments,
    caller: Caller | None,
    budget: Budget,
    tournament_id: str,
    query: EntrantQuery,
) -> EntrantPage:
    """List a tournament's entrants."""
    return await tournaments.entrants(budget, tournament_id, viewer_of(caller), query)


@routes.route("POST", f"{_ONE}/join", *_READING, E.ENTRY_CLOSED, E.TOURNAMENT_OVER, cost=Cost.FLAT)
async def join_tournament(
    tournaments: Tournaments, caller: Caller, tournament_id: str
) -> Tournament:
    """Enter, or with `approval` ask to. Entry is open until the first round with `qualify` ends."""
    return await tournaments.join(tournament_id, caller.player.id)


@routes.route("POST", f"{_ONE}/withdraw", *_READING, E.TOURNAMENT_OVER, cost=Cost.FLAT)
async def withdraw_from_tournament(
    tournaments: Tournaments, caller: Caller, tournament_id: str
) -> Tournament:
    """Leave, and resign any game that is under way. Results so far stay in the standings."""
    return await tournaments.withdraw(tournament_id, caller.player.id)


@routes.route(
    "POST",
    f"{_ONE}/rounds/{{round}}/attempt",
    *_READING,
    E.ROUND_NOT_OPEN,
    cost=Cost.FLAT,
    statuses=(201, 200),
    in_play=True,
)
async def attempt_round(
    tournaments: Tournaments,
    caller: Caller,
    address: str,
    tournament_id: str,
    round: int,
    body: NewAttempt,
) -> Reply[Race]:
    """Get the caller's one race of a round. In a window round, the first call begins it."""
    race, is_new = await tournaments.attempt(
        tournament_id, round, caller.player, address, body.device
    )
    return Reply(race, 201 if is_new else 200)
