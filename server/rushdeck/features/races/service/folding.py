"""Playing a long log through on the event loop."""

import asyncio

from rushdeck.features.races.model.game import Game, fold, opening
from rushdeck.features.races.model.race import Race
from rushdeck.protocol import Event

EVENTS_PER_CHUNK = 250


async def fold_in_chunks(race: Race, events: list[Event]) -> Game:
    """Replay a seat's events, yielding between chunks so that live moves can run."""
    game = opening(race.variant, race.seed)
    for start in range(0, len(events), EVENTS_PER_CHUNK):
        game = fold(game, events[start : start + EVENTS_PER_CHUNK])
        await asyncio.sleep(0)
    return game
