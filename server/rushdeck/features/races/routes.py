"""Finding a race, its lobby, resigning and claiming."""

from rushdeck.features.players.service.players import Caller, viewer_of
from rushdeck.features.races.service.races import Races
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.json_stream import JsonStream
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol import Kick, NewBot, Race, RacePage, RaceQuery

routes = Routes("Races")

_SEATED = (E.NOT_FOUND, E.NOT_SEATED)
_HOSTING = (*_SEATED, E.FORBIDDEN, E.RACE_STARTED)
_TAKING_A_SEAT = (E.RACE_FULL, E.RACE_STARTED, E.RACE_CANCELLED, E.FORBIDDEN)


@routes.route("GET", "/races", E.BAD_CURSOR, cost=Cost.BY_SIZE)
async def list_races(races: Races, budget: Budget, query: RaceQuery) -> JsonStream[RacePage]:
    """List the races that are `listed`. Any other is found only by its id.

    A lobby is left out while it is `off_list`.
    """
    return await races.listed(budget, query)


@routes.route(
    "GET", "/races/{race_id}", E.NOT_FOUND, cost=Cost.FLAT, in_play=True, allows_read_token=True
)
async def get_race(races: Races, caller: Caller | None, race_id: str) -> Race:
    """Get a race with its standings."""
    is_read_only = caller is not None and caller.read_only
    return await races.get(race_id, viewer_of(caller), is_present=not is_read_only)


@routes.route("POST", "/races/{race_id}/bots", *_SEATED, *_TAKING_A_SEAT, cost=Cost.BY_SIZE)
async def add_bot(races: Races, caller: Caller, budget: Budget, race_id: str, body: NewBot) -> Race:
    """Seat a bot that the server runs. The host and the lowest seat may."""
    return await races.add_bot(budget, race_id, caller.player.id, body.strength)


@routes.route(
    "POST", "/races/{race_id}/ready", *_SEATED, E.RACE_CANCELLED, cost=Cost.FLAT, in_play=True
)
async def get_ready(races: Races, caller: Caller, race_id: str) -> Race:
    """Mark the caller ready. The countdown begins when every seat is taken and ready."""
    return await races.ready(race_id, caller.player.id)


@routes.route(
    "POST",
    "/races/{race_id}/start",
    *_SEATED,
    E.RACE_CANCELLED,
    E.FORBIDDEN,
    E.NOT_ENOUGH_PLAYERS,
    cost=Cost.FLAT,
)
async def start_race(races: Races, caller: Caller, race_id: str) -> Race:
    """Begin the countdown with whoever is here. The host and the lowest seat may."""
    return await races.start(race_id, caller.player.id)


@routes.route(
    "POST", "/races/{race_id}/leave", E.NOT_FOUND, E.RACE_STARTED, cost=Cost.FLAT, in_play=True
)
async def leave_race(races: Races, caller: Caller, race_id: str) -> Race:
    """Give up a seat before the countdown. The last player to leave cancels the race."""
    return await races.leave(race_id, caller.player.id)


@routes.route(
    "POST", "/races/{race_id}/resign", *_SEATED, E.NOT_STARTED, cost=Cost.FLAT, in_play=True
)
async def resign(races: Races, caller: Caller, race_id: str) -> Race:
    """End the caller's game, keeping the cards placed."""
    return await races.resign(race_id, caller.player.id)


@routes.route("POST", "/races/{race_id}/kick", *_HOSTING, E.RACE_CANCELLED, cost=Cost.FLAT)
async def kick(races: Races, caller: Caller, race_id: str, body: Kick) -> Race:
    """Remove a player or a bot, or withdraw an invitation. Only the host may.

    The player cannot join again, unless the host invites them.
    """
    return await races.kick(race_id, caller.player.id, body)


@routes.route("POST", "/races/{race_id}/cancel", *_HOSTING, cost=Cost.FLAT)
async def cancel_race(races: Races, caller: Caller, race_id: str) -> Race:
    """Close a lobby before its countdown. Only the host may."""
    return await races.cancel(race_id, caller.player.id)


@routes.route(
    "POST",
    "/races/{race_id}/claim",
    *_SEATED,
    E.NOT_STARTED,
    E.NOT_FINISHED,
    cost=Cost.FLAT,
    in_play=True,
)
async def claim(races: Races, caller: Caller, race_id: str) -> Race:
    """Resign every seat that is past its `claimable_at`. For a player whose own game has ended."""
    return await races.claim(race_id, caller.player.id)
