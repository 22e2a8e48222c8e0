"""A program written against the first release: `released_entrant.py ZIP URL TOKEN RACE DRAWS`.

It imports the client from the zip, joins the race as its commands do, draws, and resigns.
"""

import asyncio
import json
import sys

sys.path.insert(0, sys.argv[1])

import rushdeck.client
from rushdeck.client import Client, play_seat


async def main(url, token, race_id, draws):
    async with Client(url, token) as client:
        await client.join(race_id)
        async with client.connect(race_id) as game:
            print("Connected", flush=True)
            await play_seat(game, lambda board: "d" if game.n < int(draws) else None)
            race = await game.wait_for_finish()
        history = await client.history((await client.account()).player.id)
    seat = race.seats[game.seat]
    outcome = [race.kind, race.seed, seat.status, seat.n, history.races[0].id]
    print(json.dumps({"client": rushdeck.client.__file__, "outcome": outcome}))


asyncio.run(main(*sys.argv[2:]))
