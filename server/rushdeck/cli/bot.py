"""`rushdeck bot`: a bot that plays on any server, through the public API."""

from typing import Any

import click

from rushdeck.cli.seating import STRENGTH, Seating, race_link, seating_options
from rushdeck.cli.terminal import inert, live_standings, plain_console, run, standings
from rushdeck.client import Client, play_bot
from rushdeck.protocol import Strength


@click.command(short_help="Seat a bot on a server.")
@seating_options
@click.option("--strength", type=STRENGTH, default="medium", show_default=True)
@click.option(
    "--speed",
    type=click.IntRange(0, 1000),
    default=1,
    show_default=True,
    help="How many times a person's pace. 0 makes no pauses.",
)
def bot(strength: Strength, speed: int, **seating: Any) -> None:
    """Seat a bot, play one race and show the standings.

    RACE is the id of a race to join, or a link to it. With no race, and no option that picks one,
    the bot plays a practice game. It sees only its own board, and declares itself a bot.
    """
    run(_play_one_race(Seating(**seating), strength, speed))


async def _play_one_race(seating: Seating, strength: Strength, speed: int) -> None:
    console = plain_console()
    async with Client(seating.server) as client:
        player = await seating.become_player(client, bot=True)
        race = await seating.take_seat(client)
        console.print(inert(f"{player.name} is in {race_link(client, race)}"), soft_wrap=True)
        async with client.connect(race.id) as game:
            with live_standings(console, game):
                await play_bot(game, strength, speed=speed)
                race = await game.wait_for_finish()
            console.print(standings(race, own_seat=game.seat))
