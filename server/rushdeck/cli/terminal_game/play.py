"""`rushdeck play`: a race, the daily challenge or a tournament, in a terminal."""

from typing import Any

import click

from rushdeck.cli.challenge import challenge_option
from rushdeck.cli.join_race import JoinOptions, join_options
from rushdeck.cli.terminal import plain_console, run
from rushdeck.cli.terminal_game.keyboard import Keyboard
from rushdeck.cli.terminal_game.race_loop import play_race
from rushdeck.cli.terminal_game.tournament_loop import play_tournament


@click.command(short_help="Play in the terminal.")
@join_options
@challenge_option
def play(**options: Any) -> None:
    """Play in the terminal, with typed moves. Type help for a list of them.

    RACE is the id of a race to join or resume, or a link to it. If you are invited to that race,
    this accepts. With no race, and no option that picks one, you get a practice game.

    RACE can also be a tournament's link. That enters it, and then waits for and plays its rounds.
    """
    run(_play(options))


async def _play(options: dict[str, Any]) -> None:
    console, wanted = plain_console(), JoinOptions(**options)
    if wanted.tournament is not None:
        async with wanted.sign_in(bot=False) as (client, player):
            await play_tournament(console, client, player, wanted.tournament)
        return
    async with wanted.join(console, bot=False) as (client, game):
        if game.race.status == "waiting":
            await game.ready()
        by_invitation = bool(wanted.challenge) and wanted.seats is None
        await play_race(console, client, game, Keyboard(), by_invitation=by_invitation)
