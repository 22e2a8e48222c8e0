"""Playing a long log through on the event loop."""

import asyncio

from rushdeck.features.races.model.game import Game, fold, opening
from rushdeck.features.races.model.race import Race
from rushdeck.protocol import Event

EVENTS_A_TURN = 250


async def fold_in_turns(race: Race, events: list[Event]) -> Game:
    """A seat's game from the deal on, without holding up live moves however long it was."""
    game = opening(race.variant, race.seed)
    for start in range(0, len(events), EVENTS_A_TURN):
        game = fold(game, events[start : start + EVENTS_A_TURN])
        await asyncio.sleep(0)
    return game
