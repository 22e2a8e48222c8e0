"""Finding a race, its lobby, and resigning."""

from rushdeck.features.players.service.players import Caller, viewer_of
from rushdeck.features.races.service.races import Races
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.json_stream import JsonStream
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol import NewBot, Race, RacePage, RaceQuery

routes = Routes("Races")

_SEATED = (E.NOT_FOUND, E.NOT_SEATED)
_TAKING_A_SEAT = (E.RACE_FULL, E.RACE_STARTED, E.RACE_CANCELLED, E.FORBIDDEN)


@routes.route("GET", "/races", E.BAD_CURSOR, cost=Cost.BY_SIZE)
async def list_races(races: Races, budget: Budget, query: RaceQuery) -> JsonStream[RacePage]:
    """List the races that are `listed`. Any other is found only by its id."""
    return await races.listed(budget, query)


@routes.route("GET", "/races/{race_id}", E.NOT_FOUND, cost=Cost.FLAT, in_play=True)
async def get_race(races: Races, caller: Caller | None, race_id: str) -> Race:
    """Get a race with its standings."""
    return await races.get(race_id, viewer_of(caller))


@routes.route("POST", "/races/{race_id}/join", E.NOT_FOUND, *_TAKING_A_SEAT, cost=Cost.FLAT)
async def join_race(races: Races, caller: Caller, race_id: str) -> Race:
    """Take the lowest free seat. Joining again is harmless."""
    return await races.join(race_id, caller.player)


@routes.route("POST", "/races/{race_id}/bots", *_SEATED, *_TAKING_A_SEAT, cost=Cost.BY_SIZE)
async def add_bot(races: Races, caller: Caller, budget: Budget, race_id: str, body: NewBot) -> Race:
    """Seat a bot that the server runs. Only the player in the lowest seat may."""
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
    """Begin the countdown with whoever is here. Only the player in the lowest seat may."""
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
