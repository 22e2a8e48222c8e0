"""What an organiser can do. In a club, its owner and admins are the organisers."""

from rushdeck.features.players.service.players import Caller
from rushdeck.features.tournaments.service.organising import Organising
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol import (
    EvidencePage,
    NewAnnouncement,
    NewTournament,
    PageQuery,
    PlayerChoice,
    RoundChoice,
    Strike,
    Tournament,
    TournamentChange,
)

routes = Routes("Tournaments")

_ONE = "/tournaments/{tournament_id}"
_ORGANISER = (E.NOT_FOUND, E.FORBIDDEN)
_UNFINISHED = (*_ORGANISER, E.TOURNAMENT_OVER)


@routes.route(
    "POST", "/tournaments", *_ORGANISER, E.UNKNOWN_VARIANT, cost=Cost.BY_SIZE, statuses=(201,)
)
async def create_tournament(
    organising: Organising, caller: Caller, budget: Budget, body: NewTournament
) -> Tournament:
    """Make a tournament. Its organiser is not an entrant until they join."""
    return await organising.create(budget, caller.player.id, body)


@routes.route("PATCH", _ONE, *_UNFINISHED, E.UNKNOWN_VARIANT, E.ROUND_RUNNING, cost=Cost.BY_SIZE)
async def change_tournament(
    organising: Organising,
    caller: Caller,
    budget: Budget,
    tournament_id: str,
    body: TournamentChange,
) -> Tournament:
    """Change a tournament's settings, or the rounds that have yet to open."""
    return await organising.change(budget, tournament_id, caller.player.id, body)


@routes.route("POST", f"{_ONE}/start", *_UNFINISHED, E.ROUND_RUNNING, cost=Cost.BY_SIZE)
async def start_round(
    organising: Organising, caller: Caller, budget: Budget, tournament_id: str, body: RoundChoice
) -> Tournament:
    """Open the next round now."""
    return await organising.start(budget, tournament_id, caller.player.id, body.round)


@routes.route("POST", f"{_ONE}/end-round", *_UNFINISHED, E.ROUND_NOT_OPEN, cost=Cost.FLAT)
async def end_round(
    organising: Organising, caller: Caller, tournament_id: str, body: RoundChoice
) -> Tournament:
    """Close the running round, time out those still playing, and score it."""
    return await organising.end_round(tournament_id, caller.player.id, body.round)


@routes.route("POST", f"{_ONE}/cancel", *_UNFINISHED, cost=Cost.FLAT)
async def cancel_tournament(
    organising: Organising, caller: Caller, tournament_id: str
) -> Tournament:
    """End a tournament. A running round is not scored. If none has opened, it stops repeating."""
    return await organising.cancel(tournament_id, caller.player.id)


@routes.route("POST", f"{_ONE}/admit", *_UNFINISHED, E.ENTRY_CLOSED, cost=Cost.BY_SIZE)
async def admit_entrant(
    organising: Organising, caller: Caller, budget: Budget, tournament_id: str, body: PlayerChoice
) -> Tournament:
    """Let in a player who is pending, or undo a kick."""
    return await organising.admit(budget, tournament_id, caller.player.id, body.player)


@routes.route("POST", f"{_ONE}/kick", *_ORGANISER, cost=Cost.BY_SIZE)
async def kick_entrant(
    organising: Organising, caller: Caller, budget: Budget, tournament_id: str, body: PlayerChoice
) -> Tournament:
    """Take a player out of the standings, resign their game and bar them. No points change."""
    return await organising.kick(budget, tournament_id, caller.player.id, body.player)


@routes.route("GET", f"{_ONE}/evidence", *_ORGANISER, E.BAD_CURSOR, cost=Cost.BY_SIZE)
async def list_tournament_evidence(
    organising: Organising, caller: Caller, budget: Budget, tournament_id: str, query: PageQuery
) -> EvidencePage:
    """List the signs of cheating in the rounds that are over. Only organisers may."""
    return await organising.evidence(budget, tournament_id, caller.player.id, query)


@routes.route("POST", f"{_ONE}/strike", *_ORGANISER, cost=Cost.BY_SIZE)
async def strike_result(
    organising: Organising, caller: Caller, budget: Budget, tournament_id: str, body: Strike
) -> Tournament:
    """Score a round as if one entrant had not played it, or undo that."""
    return await organising.strike(budget, tournament_id, caller.player.id, body)


@routes.route("POST", f"{_ONE}/announcements", *_ORGANISER, cost=Cost.FLAT, statuses=(201,))
async def announce(
    organising: Organising, caller: Caller, tournament_id: str, body: NewAnnouncement
) -> Tournament:
    """Post a line on the tournament's page. The latest 20 are kept."""
    return await organising.announce(tournament_id, caller.player.id, body.text)


@routes.route(
    "PUT", f"{_ONE}/commentators/{{player_id}}", *_UNFINISHED, E.ENTRY_CLOSED, cost=Cost.FLAT
)
async def name_commentator(
    organising: Organising, caller: Caller, tournament_id: str, player_id: str
) -> Tournament:
    """Let a player see every board live. They can then never enter this tournament."""
    return await organising.set_commentator(tournament_id, caller.player.id, player_id, True)


@routes.route("DELETE", f"{_ONE}/commentators/{{player_id}}", *_ORGANISER, cost=Cost.FLAT)
async def remove_commentator(
    organising: Organising, caller: Caller, tournament_id: str, player_id: str
) -> Tournament:
    """Show a commentator no more boards. They can also ask for that themselves."""
    return await organising.set_commentator(tournament_id, caller.player.id, player_id, False)
