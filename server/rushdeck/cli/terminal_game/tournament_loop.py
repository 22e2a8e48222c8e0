"""A tournament in the terminal: its rounds, and the commands that are typed between them."""

from rich.console import Console

from rushdeck.cli.terminal import sanitize, until_first
from rushdeck.cli.terminal_game.keyboard import Keyboard
from rushdeck.cli.terminal_game.race_loop import QUIT, play_race
from rushdeck.cli.tournament_entry import TournamentEntry
from rushdeck.client import Client, ClientError
from rushdeck.protocol import Player

HELP = "start (a round that is open)   standings   withdraw   quit (you stay entered)"


async def play_tournament(console: Console, client: Client, player: Player, id: str) -> None:
    entry = TournamentEntry(client, player, id, console, asks=True)
    await entry.enter()
    keyboard = Keyboard()
    while race_id := await _Break(console, entry, keyboard).wait():
        async with entry.playing(race_id) as game:
            if await play_race(console, client, game, keyboard, resume_link=entry.link):
                return
        keyboard.typing = ""  # Half a move, if time ran out.


class _Break:
    """The wait for the player's next game."""

    def __init__(self, console: Console, entry: TournamentEntry, keyboard: Keyboard) -> None:
        self._console, self._entry, self._keyboard = console, entry, keyboard
        self._race_id: str | None = None

    async def wait(self) -> str | None:
        """The id of its race, or None if the player has quit or has no more to play."""
        await until_first(self._follow(), self._read_commands())
        return self._race_id

    async def _follow(self) -> None:
        self._race_id = await self._entry.next_race()

    async def _read_commands(self) -> None:
        # Lines that a script has sent ahead may be for a game that is already under way.
        await self._entry.is_waiting.wait()
        while (line := await self._keyboard.line()) is not None:
            if (command := line.strip().lower()) in QUIT:
                break
            try:
                if await self._execute(command):
                    return
            except ClientError as error:
                self._console.print(sanitize(str(error)), soft_wrap=True)
        resume = f'rushdeck play "{sanitize(self._entry.link)}"'
        self._console.print(f"You are still entered. To come back:\n{resume}", soft_wrap=True)

    async def _execute(self, command: str) -> bool:
        """Returns whether the wait is over."""
        if command == "start":
            self._race_id = await self._entry.start()
        elif command == "withdraw":
            await self._entry.withdraw()
        elif command == "standings":
            await self._entry.show_standings()
        elif command:
            self._console.print(HELP, soft_wrap=True)
        return command in ("start", "withdraw")
