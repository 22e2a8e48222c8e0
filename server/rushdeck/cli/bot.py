"""`rushdeck bot`: a bot that plays on any server, through the public API."""

from contextlib import suppress
from typing import Any

import click

from rushdeck.cli.join_race import STRENGTH, JoinOptions, join_options
from rushdeck.cli.online_bot import BotSettings, OnlineBot
from rushdeck.cli.terminal import live_standings, plain_console, run, standings
from rushdeck.cli.tournament_entry import TournamentEntry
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
@click.option("--accept", is_flag=True, help="Stay online, and play whoever challenges the bot.")
@click.option(
    "--max-games",
    type=click.IntRange(1, 16),  # A player may have 20 sockets.
    default=4,
    help="With --accept, how many it plays at once. Further challenges wait their turn.",
)
@click.option(
    "--lobby-timeout",
    type=click.IntRange(1, 86_400),
    default=120,
    metavar="SECONDS",
    help="With --accept, how long it waits for a race to start before it leaves.",
)
def bot(
    strength: Strength, speed: float, max_games: int, lobby_timeout: int, **options: Any
) -> None:
    """Seat a bot, play one race and show the standings.

    RACE is the id of a race to join, or a link to it. With no race, and no option that picks one,
    the bot plays a practice game. It sees only its own board, and declares itself a bot. Given a
    tournament's link, it enters and plays each round as soon as that opens.

    With --accept it plays every challenge and rematch, until Ctrl-C. Give it a --name, by which
    people can challenge it.
    """
    if not options["accept"]:
        wanted = JoinOptions(**options)
        run((_play_tournament if wanted.tournament else _play_one_race)(wanted, strength, speed))
        return
    with suppress(KeyboardInterrupt):
        run(_stay_online(options, BotSettings(strength, speed, max_games, lobby_timeout)))
    click.echo("Stopped.")


async def _stay_online(options: dict[str, Any], settings: BotSettings) -> None:
    async with JoinOptions(**options).sign_in(bot=True) as (client, player):
        await OnlineBot(client, player, settings, plain_console()).run()


async def _play_one_race(wanted: JoinOptions, strength: Strength, speed: float) -> None:
    console = plain_console()
    async with wanted.join(console, bot=True) as (_, game):
        with live_standings(console, game):
            await play_bot(game, strength, speed=speed)
            race = await game.wait_for_finish()
        console.print(standings(race, own_seat=game.seat))


async def _play_tournament(wanted: JoinOptions, strength: Strength, speed: float) -> None:
    console = plain_console()
    async with wanted.sign_in(bot=True) as (client, player):
        entry = TournamentEntry(client, player, wanted.tournament or "", console, asks=False)
        await entry.enter()
        while race_id := await entry.next_race():
            async with entry.playing(race_id) as game:
                with live_standings(console, game):
                    await play_bot(game, strength, speed=speed)
