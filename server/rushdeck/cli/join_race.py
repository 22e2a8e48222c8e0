"""How `play` and `bot` get a player and a seat: their shared options, and what those do."""

import asyncio
import secrets
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import click
from rich.console import Console

from rushdeck.bots import STRENGTHS
from rushdeck.cli.challenge import find_rivals, standing_challenge
from rushdeck.cli.saved_players import SavedPlayers
from rushdeck.cli.terminal import names, sanitize, seed_as_typed
from rushdeck.client import DEFAULT_SERVER, ApiError, Client, ClientError, Connection, Unreachable
from rushdeck.client.address import Address
from rushdeck.client.links import RaceLink, TournamentLink, parse_link
from rushdeck.protocol import Credentials, ErrorCode, Player, Race, Strength
from rushdeck.rules import VARIANTS

Command = TypeVar("Command", bound=Callable[..., Any])

LEAVE_TIMEOUT_S = 5
DEVICE_LABEL = "rushdeck play"
STRENGTH = click.Choice(STRENGTHS, case_sensitive=False)

_SIGN_UP_ADVICE: dict[str, str] = {
    ErrorCode.NAME_TAKEN: "Choose another --name, or give that player's --token or sign-in --code.",
    ErrorCode.FORBIDDEN: "If you have a player there, give its --token or a sign-in --code.",
}

_OPTIONS = (
    click.argument("race", required=False),
    click.option("--server", default=DEFAULT_SERVER, metavar="URL", help="The server to play on."),
    click.option("--name", help="Play under this name, which is signed up if it is new."),
    click.option("--token", help="Play as the holder of this token."),
    click.option(
        "--code", help="Sign in with a code from Account in the browser game, and stay so."
    ),
    click.option(
        "--variant",
        default="double-gold-rush",
        help=f"One of the server's games, such as {' or '.join(VARIANTS)}.",
    ),
    click.option("--daily", is_flag=True, help="Play today's challenge."),
    click.option("--match", is_flag=True, help="Race whoever else is looking for a race."),
    click.option(
        "--against",
        type=STRENGTH,
        multiple=True,
        help="Race a bot of the server's. Give it again for another.",
    ),
    click.option("--seats", type=click.IntRange(1, 100), help="Make a race for this many."),
    click.option("--seed", type=seed_as_typed, help="Make a race on the deal of this seed."),
    click.option(
        "--config-dir",
        type=click.Path(file_okay=False, path_type=Path),
        default=lambda: click.get_app_dir("rushdeck"),
        show_default="rushdeck, in your settings folder",
        help="Where tokens are saved.",
    ),
)


def join_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@dataclass
class JoinOptions:
    """The options that choose a player and a race."""

    race: str | None
    server: str
    name: str | None
    token: str | None
    code: str | None
    variant: str
    daily: bool
    match: bool
    against: tuple[Strength, ...]
    seats: int | None
    seed: str | None
    config_dir: Path
    challenge: tuple[str, ...] = ()
    accept: bool = False
    tournament: str | None = field(default=None, init=False)
    """Its id, if `race` was a link to one."""

    def __post_init__(self) -> None:
        new_race = {"--challenge": self.challenge, "--against": self.against, "--seed": self.seed}
        making = next((option for option, given in new_race.items() if given), "")
        ways = {
            "--accept": self.accept,
            "RACE": self.race,
            "--daily": self.daily,
            "--match": self.match,
            making: making,
            "--seats": self.seats and not (self.match or making),
        }
        if len(chosen := [way for way, given in ways.items() if given]) > 1:
            raise click.UsageError(f"{chosen[0]} and {chosen[1]} cannot be used together.")
        if self.token is not None and self.code is not None:
            raise click.UsageError("--token and --code cannot be used together.")
        if self.seats is not None and self.seats <= len(self.against):
            raise click.UsageError("--seats must count you and every bot of --against.")
        if self.race is not None and "/" in self.race:
            link = parse_link(self.race)
            if not isinstance(link, RaceLink | TournamentLink):
                raise click.UsageError("RACE is a race's id, or a link to a race or a tournament.")
            secret = "token" if self.token else "code" if self.code else None
            if secret and Address.parse(link.server) != Address.parse(self.server):
                # The secret may come from the environment, and a link can name any server.
                raise click.UsageError(
                    f"The link is to another server than {self.server}, so your {secret} was not "
                    f"sent. If the {secret} is for the link's server, give that as --server."
                )
            if isinstance(link, TournamentLink):
                self.server, self.race, self.tournament = link.server, None, link.tournament_id
            else:
                self.server, self.race = link

    @asynccontextmanager
    async def sign_in(self, *, bot: bool) -> AsyncIterator[tuple[Client, Player]]:
        async with Client(self.server) as client:
            try:
                player = await self._authenticate(client, bot=bot)
            except Unreachable as error:
                advice = "Start a server with rushdeck serve, or name one with --server."
                raise Unreachable(f"{error} {advice}") from error
            yield client, player

    @asynccontextmanager
    async def join(
        self, console: Console, *, bot: bool
    ) -> AsyncIterator[tuple[Client, Connection]]:
        async with self.sign_in(bot=bot) as (client, player):
            race = await self._take_seat(client)
            console.print(
                sanitize(f"{player.name} is in {race_link(client, race)}"), soft_wrap=True
            )
            async with client.connect(race.id) as game:
                try:
                    yield client, game
                except asyncio.CancelledError:  # Ctrl-C
                    await leave_lobby(client, game.race)
                    raise

    async def _authenticate(self, client: Client, *, bot: bool) -> Player:
        players = SavedPlayers(self.config_dir, client.address.base_url)
        if self.token is not None:
            client.token = self.token
            return _checked((await client.account()).player, "token", bot=bot)
        if self.code is not None:
            signed_in = await client.sign_in(code=self.code, label=DEVICE_LABEL)
            players.save(signed_in)  # First, since the code is now spent.
            return _checked(signed_in.player, "code", bot=bot)
        prefix = "Bot" if bot else "Guest"
        if bot and self.name is None:
            # Not saved: several nameless bots must be several players, or they would share a seat.
            return (await _sign_up(client, _random_name(prefix), bot=True, is_own=False)).player
        saved = players.find(self.name, bot=bot)
        if saved is not None and (player := await _player_for_token(client, saved.token)):
            saved.player = player
        else:
            name = self.name or (saved.player.name if saved else None)
            saved = await _sign_up(client, name or _random_name(prefix), bot=bot, is_own=bool(name))
        players.save(saved)
        return saved.player

    async def _take_seat(self, client: Client) -> Race:
        """The rules come first, so that a game that cannot be played costs no seat or attempt."""
        if self.race is not None:
            race = await client.race(self.race.strip())
            await client.rules(race.variant)
            return await _join(client, race.id)
        variant = (await client.rules(self.variant)).id
        if self.daily:
            return await client.attempt_daily(variant)
        if self.match:
            return await client.find_match(variant, seats=self.seats or 2)
        return await self._make_race(client, variant)

    async def _make_race(self, client: Client, variant: str) -> Race:
        rivals = await find_rivals(client, self.challenge)
        needed = 1 + len(rivals) + len(self.against)
        seats = self.seats or needed
        if seats < needed:
            raise click.UsageError("--seats must count you, and everybody whom you ask to play.")
        is_plain_challenge = rivals and not (self.against or self.seed)
        if is_plain_challenge and (id := await standing_challenge(client, rivals, variant, seats)):
            return await client.join(id)
        race = await client.create_race(
            variant,
            seats=seats,
            seed=self.seed,
            countdown_s=3 if seats > 1 else 0,
            invite=[rival.id for rival in rivals],
        )
        for strength in self.against:
            race = await client.add_bot(race.id, strength)
        return race


async def leave_lobby(client: Client, race: Race) -> None:
    """Leave a race that is still a lobby, or a ready seat would let it start without its player."""
    if race.status == "waiting" and race.starts_at is None:
        # Best effort: the countdown may just have begun, and exiting should be quick.
        with suppress(ClientError, TimeoutError):
            await asyncio.wait_for(client.leave(race.id), LEAVE_TIMEOUT_S)


def race_link(client: Client, race: Race) -> str:
    """The browser game's page for the race, which these commands take too."""
    return f"{client.address.base_url}/#/race/{race.id}"


async def _join(client: Client, race_id: str) -> Race:
    try:
        return await client.join(race_id)
    except ApiError as error:
        if error.code != ErrorCode.RACE_FULL:
            raise
        invited = [seat.player for seat in (await client.race(race_id)).seats if seat.invited]
        if not invited:
            raise
        advice = f"If you are {names(invited, 'or')}, give that --name to accept the invitation."
        raise ApiError(error.code, f"{error.message} {advice}", error.status) from error


async def _player_for_token(client: Client, token: str) -> Player | None:
    client.token = token
    try:
        return (await client.account()).player
    except ApiError as error:
        if error.code != ErrorCode.UNAUTHORIZED:
            raise
    client.token = None
    return None


def _checked(holder: Player, secret: str, *, bot: bool) -> Player:
    if bot and not holder.bot:
        raise click.UsageError(
            f"That {secret} is {holder.name}'s, who is not a declared bot. "
            f"Leave --{secret} out, or give the bot a --name of its own."
        )
    return holder


async def _sign_up(client: Client, name: str, *, bot: bool, is_own: bool) -> Credentials:
    """`is_own` means that the name was not made up here, so its player may have a password."""
    try:
        return await client.sign_up(name, bot=bot)
    except ApiError as error:
        if error.code not in _SIGN_UP_ADVICE:
            raise
        refusal = f"{error.message.rstrip('.')}. {_SIGN_UP_ADVICE[error.code]}"
        if bot or not is_own or not sys.stdin.isatty():
            raise ApiError(error.code, refusal, error.status) from error
        question = "That name is taken. If it is yours, its password"
        if error.code == ErrorCode.FORBIDDEN:
            question = sanitize(f"{refusal} Or, if {name} has a password, type it")
    return await client.sign_in(name, click.prompt(question, hide_input=True), label=DEVICE_LABEL)


def _random_name(prefix: str) -> str:
    return f"{prefix} {secrets.token_hex(3)}"
