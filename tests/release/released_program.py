"""A program written against the first release: `released_program.py ZIP URL TOKEN TOKEN`.

It imports the client from the zip, and prints how each of its races came out. The second player
has an invitation waiting, which a program of that time can find only in its own history.
"""

import asyncio
import json
import sys
from contextlib import AsyncExitStack

sys.path.insert(0, sys.argv[1])

import rushdeck.client
from rushdeck.client import Client, play_seat

VARIANT = "double-gold-rush"


async def play(race_id, *clients):
    def draw_twice(game):
        return lambda board: "d" if game.n < 2 else None

    async with AsyncExitStack() as stack:
        games = [await stack.enter_async_context(client.connect(race_id)) for client in clients]
        await asyncio.gather(*(play_seat(game, draw_twice(game)) for game in games))
        race = await games[0].wait_for_finish()
    replay = await clients[0].replay(race.id)
    moves = [[event.move for event in seat.events] for seat in replay.seats]
    return {"kind": race.kind, "rated": race.rated, "moves": moves}


async def main(url, *tokens):
    async with Client(url, tokens[0]) as ada, Client(url, tokens[1]) as bo:
        (invitation,) = (await bo.history((await bo.account()).player.id)).races
        played = {"invitation": await play(invitation.id, ada, bo)}

        race = await ada.create_race(VARIANT, countdown_s=0)
        await bo.join(race.id)
        played["race"] = await play(race.id, ada, bo)

        again = await bo.rematch(race.id)
        await ada.start(again.id)  # The lowest seat, though not the host.
        played["rematch"] = await play(again.id, ada, bo)

        await ada.find_match(VARIANT)
        played["match"] = await play((await bo.find_match(VARIANT)).id, ada, bo)
    print(json.dumps({"client": rushdeck.client.__file__, "played": played}))


asyncio.run(main(*sys.argv[2:]))
