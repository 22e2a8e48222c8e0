"""A bot on rushdeck.client, which reconnects and resends for it.

    python examples/bot.py [SERVER [RACE_ID]]

Without a race it plays a practice game.
"""

import asyncio
import secrets
import sys

from rushdeck.client import DEFAULT_SERVER, Client, play_seat
from rushdeck.protocol import Board
from rushdeck.rules import parse_move


def choose(board: Board) -> str | None:
    """Only moves that cannot be made back again, so the game always ends. None resigns."""

    def appeal(text: str) -> int:
        if text.endswith(">f"):
            return 4
        if text.startswith("t"):
            move = parse_move(text)
            pile = board.tableau[move.source]
            turns_a_card_up = pile.down > 0 and move.size == len(pile.up)
            return 3 if turns_a_card_up else 0
        return 2 if text.startswith("w") else 1

    return max(filter(appeal, board.legal), key=appeal, default=None)


async def main(server: str = DEFAULT_SERVER, race_id: str | None = None) -> None:
    async with Client(server) as client:
        await client.sign_up(f"Py bot {secrets.token_hex(3)}", bot=True)
        if race_id:
            race = await client.join(race_id)
        else:
            race = await client.create_race("double-gold-rush", seats=1, countdown_s=0)
        async with client.connect(race.id) as game:
            await play_seat(game, choose)
            race = await game.wait_for_finish()
    for seat in sorted(race.seats, key=lambda seat: seat.rank or 0):
        print(f"{seat.rank}. {seat.player.name}: {seat.foundation} cards")
    print(f"{server}/api/v1/races/{race.id}/replay")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
