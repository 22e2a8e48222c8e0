"""Taking a player who is deleted or banned out of play, so that nobody waits for them."""

from rushdeck.domain import lifecycle, lobby
from rushdeck.domain.race import Race
from rushdeck.service.clock import Clock
from rushdeck.store.database import Database
from rushdeck.store.editing import RaceEditor
from rushdeck.store.profiles import live_race_ids


async def withdraw(db: Database, editor: RaceEditor, clock: Clock, player_id: str) -> None:
    """Nobody can leave during a countdown, so such a seat is left to the clock."""

    def give_up(race: Race, now: int) -> None:
        if race.is_lobby:
            lobby.leave(race, player_id, now)
        elif race.has_started and race.seat_of(player_id):
            lifecycle.resign(race, player_id, now)

    for race_id in await db.read(live_race_ids, player_id):
        await db.write(editor.edit, race_id, clock.now, give_up)
