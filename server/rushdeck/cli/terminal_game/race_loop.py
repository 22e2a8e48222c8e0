"""One race in the terminal: its screen, and the commands that the player types."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from rich.console import Console

from rushdeck.cli.join_race import leave_lobby, race_link
from rushdeck.cli.terminal import sanitize, standings, until_first
from rushdeck.cli.terminal_game.keyboard import Keyboard, can_read_keys
from rushdeck.cli.terminal_game.lobby_news import departures, refusals, why_out
from rushdeck.cli.terminal_game.screens import Screen, Transcript
from rushdeck.cli.terminal_game.typed_moves import expand, split_moves
from rushdeck.client import ApiError, Client, Connection
from rushdeck.protocol import ErrorCode, Race, RaceChanged
from rushdeck.rules import MalformedMove

QUIT = ("q", "quit", "exit")
REFRESH_S = 0.2
HELP = """\
d draw   r redeal   u undo   37 pile 3 to pile 7   w3 waste to pile 3
3f, wf to a foundation   t3>t7x2 just two cards   d wf 3f several at once
start (with those who are here)   finish   resign   quit (the clock runs on)
claim (once your game is over, resigns rivals who have walked away)"""


async def play_race(
    console: Console,
    client: Client,
    game: Connection,
    keyboard: Keyboard,
    *,
    resume_link: str | None = None,
    by_invitation: bool = False,
) -> bool:
    """Play until the race ends or the player quits. Returns whether they quit.

    `by_invitation` means that the race is only for those who were challenged.
    """
    kind = Screen if can_read_keys() and console.is_interactive else Transcript
    screen = kind(console, game, await game.rules(), race_link(client, game.race))
    try:
        with screen.shown():
            return await _CommandLoop(client, game, screen, keyboard, by_invitation).run()
    finally:
        console.print(standings(game.race, own_seat=game.seat))
        if game.playing or (game.race.status == "waiting" and game.race.starts_at):
            resume = f'rushdeck play "{sanitize(resume_link or race_link(client, game.race))}"'
            console.print(f"The clock runs on. To resume:\n{resume}", soft_wrap=True)


class _CommandLoop:
    """Carries out what the player types, until they quit or the race ends."""

    def __init__(
        self,
        client: Client,
        game: Connection,
        screen: Transcript,
        keyboard: Keyboard,
        by_invitation: bool,
    ) -> None:
        self._client, self._game, self._screen = client, game, screen
        self._by_invitation = by_invitation
        self._keyboard, self._has_quit = keyboard, False
        self._commands: dict[str, Callable[[], Awaitable[object]]] = {
            "start": lambda: client.start(game.race.id),
            "finish": self._finish,
            "resign": game.resign,
            "claim": self._claim,
        }

    async def run(self) -> bool:
        """Returns whether the player quit."""
        await until_first(self._follow_race(), self._refresh_periodically(), self._read_commands())
        # Only now, or the player's own leaving would be reported as bad news.
        await self._leave()
        return self._has_quit

    async def _follow_race(self) -> None:
        if me := self._game.me:
            await self._follow_lobby(me.player.id)
        await self._game.wait_for_finish()

    async def _follow_lobby(self, player_id: str) -> None:
        """Say who goes, until the countdown. Raises if there will be no race for this player."""
        game = self._game
        seen, news = game.race, list[str]()
        if self._by_invitation:
            news = refusals(seen)  # A quick answer comes before the socket is open.
        while True:
            if reason := why_out(seen, player_id):
                raise ApiError(ErrorCode.RACE_CANCELLED, reason)
            if seen.starts_at is not None:
                return
            if self._by_invitation and len(seen.seats) == 1:
                await leave_lobby(self._client, seen)
                raise ApiError(ErrorCode.NOT_ENOUGH_PLAYERS, " ".join(news) or "Your rival left.")
            if news:
                can_start = seen.host == game.seat and len(seen.seats) > 1
                advice = ["Type start to play with those who have accepted."] * can_start
                self._screen.answer(" ".join(news + advice))
            await game.wait_until(partial(self._has_changed_since, seen))
            seen, news = game.race, departures(seen, game.race)

    def _has_changed_since(self, seen: Race) -> bool:
        return self._game.race is not seen

    def _refresh(self) -> None:
        self._screen.refresh(self._keyboard.typing)

    async def _refresh_periodically(self) -> None:
        while True:
            self._refresh()
            await asyncio.sleep(REFRESH_S)

    async def _read_commands(self) -> None:
        # A line that comes after the finish is left for whoever reads the keyboard next.
        while self._game.race.status != "finished":
            line = await self._keyboard.line(on_key=self._refresh)
            if line is None or (command := line.strip().lower()) in QUIT:
                self._has_quit = True
                return
            try:
                self._screen.answer(await self._execute(command))
            except (ApiError, MalformedMove) as refusal:
                self._screen.answer(str(refusal))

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

    async def _claim(self) -> None:
        self._game.apply(RaceChanged(await self._client.claim(self._game.race.id)))

    async def _leave(self) -> None:
        race = self._game.race
        await leave_lobby(self._client, race)
        if all(seat.status not in ("waiting", "playing") for seat in race.seats):
            await self._game.wait_for_finish()
