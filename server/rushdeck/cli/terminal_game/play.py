"""`rushdeck play`: a race or the daily challenge, in a terminal."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import click

from rushdeck.cli.join_race import JoinOptions, join_options, leave_lobby, race_link
from rushdeck.cli.terminal import plain_console, run, sanitize, standings
from rushdeck.cli.terminal_game.keyboard import Keyboard, can_read_keys
from rushdeck.cli.terminal_game.screens import Screen, Transcript
from rushdeck.cli.terminal_game.typed_moves import expand, split_moves
from rushdeck.client import ApiError, Client, Connection
from rushdeck.protocol import ErrorCode
from rushdeck.rules import MalformedMove

REFRESH_S = 0.2
HELP = """\
d draw   r redeal   u undo   37 pile 3 to pile 7   w3 waste to pile 3
3f, wf to a foundation   t3>t7x2 just two cards   d wf 3f several at once
start (with those who are here)   finish   resign   quit (the clock runs on)"""


@click.command(short_help="Play in the terminal.")
@join_options
def play(**options: Any) -> None:
    """Play in the terminal, with typed moves. Type help for a list of them.

    RACE is the id of a race to join or resume, or a link to it. With no race, and no option that
    picks one, you get a practice game.
    """
    run(_play_one_race(options))


async def _play_one_race(options: dict[str, Any]) -> None:
    console = plain_console()
    async with JoinOptions(**options).join(console, bot=False) as (client, game):
        if game.race.status == "waiting":
            await game.ready()
        kind = Screen if can_read_keys() and console.is_interactive else Transcript
        screen = kind(console, game, race_link(client, game.race))
        try:
            with screen.shown():
                await _CommandLoop(client, game, screen).run()
        finally:
            console.print(standings(game.race, own_seat=game.seat))
            if game.playing or (game.race.status == "waiting" and game.race.starts_at):
                resume = f'rushdeck play "{sanitize(race_link(client, game.race))}"'
                console.print(f"The clock runs on. To resume:\n{resume}", soft_wrap=True)


class _CommandLoop:
    """Carries out what the player types, until they quit or the race ends."""

    def __init__(self, client: Client, game: Connection, screen: Transcript) -> None:
        self._client, self._game, self._screen = client, game, screen
        self._keyboard = Keyboard(on_key=self._refresh)
        self._commands: dict[str, Callable[[], Awaitable[object]]] = {
            "start": lambda: client.start(game.race.id),
            "finish": self._finish,
            "resign": game.resign,
        }

    async def run(self) -> None:
        jobs = (self._game.wait_for_finish(), self._refresh_periodically(), self._read_commands())
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            outcomes = await asyncio.gather(*tasks, return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, Exception):
                raise outcome

    def _refresh(self) -> None:
        self._screen.refresh(self._keyboard.typing)

    async def _refresh_periodically(self) -> None:
        while True:
            self._refresh()
            await asyncio.sleep(REFRESH_S)

    async def _read_commands(self) -> None:
        while (line := await self._keyboard.line()) is not None:
            command = line.strip().lower()
            if command in ("q", "quit", "exit"):
                break
            try:
                self._screen.answer(await self._execute(command))
            except (ApiError, MalformedMove) as refusal:
                self._screen.answer(str(refusal))
        await self._leave()

    async def _execute(self, command: str) -> str:
        if command in ("h", "?", "help"):
            return HELP
        if command and command != "start" and not can_read_keys():
            await self._game.wait_for_start()  # A script cannot see the countdown.
            self._refresh()
        if command in self._commands:
            await self._commands[command]()
            return ""
        for typed in split_moves(command):
            if self._game.board is None:
                return "The race has not started."
            await self._game.move(expand(typed, self._game.board))
        return ""

    async def _finish(self) -> None:
        board = self._game.board
        if board is None or not board.finish:
            raise ApiError(ErrorCode.ILLEGAL_MOVE, "Not every card can go straight home yet.")
        await asyncio.gather(*map(self._game.move, board.finish))

    async def _leave(self) -> None:
        race = self._game.race
        await leave_lobby(self._client, race)
        if all(seat.status not in ("waiting", "playing") for seat in race.seats):
            await self._game.wait_for_finish()
