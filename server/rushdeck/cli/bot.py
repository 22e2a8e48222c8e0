"""`rushdeck bot`: a bot that plays on any server, through the public API."""

from typing import Any

import click

from rushdeck.cli.join_race import STRENGTH, JoinOptions, join_options
from rushdeck.cli.terminal import live_standings, plain_console, run, standings
from rushdeck.client import play_bot
from rushdeck.protocol import Strength


@click.command(short_help="Seat a bot on a server.")
@join_options
@click.option("--strength", type=STRENGTH, default="medium", help="How well it plays.")
@click.option(
    "--speed",
    type=click.FloatRange(0, 1000),
    default=1,
    help="How many times a person's pace. 0 makes no pauses.",
)
def bot(strength: Strength, speed: float, **options: Any) -> None:
    """Seat a bot, play one race and show the standings.

    RACE is the id of a race to join, or a link to it. With no race, and no option that picks one,
    the bot plays a practice game. It sees only its own board, and declares itself a bot.
    """
    run(_play_one_race(options, strength, speed))


async def _play_one_race(options: dict[str, Any], strength: Strength, speed: float) -> None:
    console = plain_console()
    async with JoinOptions(**options).join(console, bot=True) as (_, game):
        with live_standings(console, game):
            await play_bot(game, strength, speed=speed)
            race = await game.wait_for_finish()
        console.print(standings(race, own_seat=game.seat))
