"""Challenging players by name."""

from collections.abc import Iterable

import click

from rushdeck.bots import STRENGTHS
from rushdeck.cli.terminal import names, sanitize
from rushdeck.client import ApiError, Client
from rushdeck.features.players.model.names import bot_name, fold_name
from rushdeck.protocol import ErrorCode, Player

MAX_TYPED_LENGTH = 100
MAX_SUGGESTIONS = 5


class _Name(click.types.StringParamType):
    envvar_list_splitter = "\n"  # A name may hold spaces and commas.


challenge_option = click.option(
    "--challenge",
    type=_Name(),
    multiple=True,
    metavar="NAME",
    help="Invite this player to a new race, and wait. Give it again for another.",
)


async def find_rivals(client: Client, typed_names: Iterable[str]) -> list[Player]:
    """The players of these names, each once."""
    found = [await _find(client, typed) for typed in typed_names]
    return list({player.id: player for player in found}.values())


async def standing_challenge(
    client: Client, rivals: list[Player], variant: str, seats: int
) -> str | None:
    """The id of a lobby that already has just these players, whoever of them made it.

    Without this, a command that is run twice would invite twice, and two players who challenge
    each other would both wait.
    """
    for entry in (await client.inbox()).races:
        others = {player.id for player in (*entry.players, *entry.invited)}
        is_lobby = entry.host is not None and entry.status == "waiting" and not entry.starts_at
        is_same = (entry.variant, entry.capacity) == (variant, seats)
        if is_lobby and is_same and others == {rival.id for rival in rivals}:
            return entry.race_id
    return None


async def _find(client: Client, typed: str) -> Player:
    name = sanitize(" ".join(typed.split()))[:MAX_TYPED_LENGTH]
    if not name:
        raise click.UsageError("--challenge needs a player's name.")
    found = await client.find_players(name)
    # Only the whole name counts, or a slip of the finger would invite a stranger.
    if found and fold_name(found[0].name) == fold_name(name):
        return found[0]
    advice = f" Did you mean {names(found[:MAX_SUGGESTIONS], 'or')}?" if found else ""
    for strength in STRENGTHS:
        if fold_name(name) == fold_name(bot_name(strength)):
            advice = f" For the server's own bot, use --against {strength}."
    raise ApiError(ErrorCode.NOT_FOUND, f'There is no player called "{name}".{advice}')
