"""`rushdeck bot --accept`: a bot that stays online, and plays whoever challenges it."""

import asyncio
from collections import Counter
from contextlib import aclosing, suppress
from dataclasses import dataclass

from msgspec.structs import replace
from rich.console import Console

from rushdeck.cli.join_race import LEAVE_TIMEOUT_S, race_link
from rushdeck.cli.terminal import counted, names, sanitize
from rushdeck.client import (
    ApiError,
    BadAnswer,
    Client,
    ClientError,
    Connection,
    Disconnected,
    Unreachable,
    UnsupportedVariant,
    play_bot,
)
from rushdeck.client.errors import is_passing
from rushdeck.protocol import CloseCode, ErrorCode, InboxRace, Player, Strength

RETRY_PAUSE_S = 1.0
_OUTAGES = (Unreachable, BadAnswer)
"""A proxy may answer anything while the server behind it restarts."""


@dataclass(frozen=True)
class BotSettings:
    strength: Strength
    speed: float
    max_games: int
    lobby_timeout_s: float


class OnlineBot:
    """A game holds one of `max_games` places from its acceptance until the bot's own play ends.

    So a rival who is slow, or has walked away, holds none. Further challenges stay unanswered
    until a place is free.
    """

    def __init__(
        self, client: Client, player: Player, settings: BotSettings, console: Console
    ) -> None:
        self._client, self._player = client, player
        self._settings, self._console = settings, console
        self._games: dict[str, InboxRace] = {}
        self._must_look = asyncio.Event()

    async def run(self) -> None:
        """Run until cancelled, or until the server refuses the bot's token."""
        # Only these seats are resumed. A later one belongs to another program with this token.
        left_over = {e.race_id for e in (await self._client.inbox()).races if _is_resumable(e)}
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._follow_inbox())
                while await self._must_look.wait():
                    self._must_look.clear()
                    await self._start_games(tasks, left_over)
        except ExceptionGroup as failures:
            failure = failures.exceptions[0]
            if _refuses_token(failure):  # A request or the socket may notice first.
                raise ApiError(ErrorCode.UNAUTHORIZED, CloseCode.UNAUTHORIZED.meaning) from None
            raise failure from None

    async def _follow_inbox(self) -> None:
        is_online = False
        while True:
            try:
                async with aclosing(self._client.follow_inbox()) as inboxes:
                    async for _ in inboxes:
                        if not is_online:
                            is_online = True
                            self._say_online()
                        self._must_look.set()
            except _OUTAGES as error:
                if is_online or isinstance(error, BadAnswer):
                    self._say(f"{error} Still trying.")
                is_online = False
                await asyncio.sleep(RETRY_PAUSE_S if isinstance(error, Unreachable) else 30)

    async def _start_games(self, tasks: asyncio.TaskGroup, left_over: set[str]) -> None:
        try:
            # Read afresh: the socket's copy may still offer a game that has just ended.
            entries = (await self._client.inbox()).races
        except ClientError as error:
            if not is_passing(error):
                raise
            await asyncio.sleep(RETRY_PAUSE_S)
            self._must_look.set()
            return
        waiting = [
            entry
            for entry in reversed(entries)
            if entry.race_id not in self._games
            and (entry.role == "invited" or entry.race_id in left_over)
        ]
        while waiting and len(self._games) < self._settings.max_games:
            entry = self._next_in_line(waiting)
            waiting.remove(entry)
            left_over.discard(entry.race_id)
            self._games[entry.race_id] = entry
            tasks.create_task(self._hold_place(entry))

    def _next_in_line(self, waiting: list[InboxRace]) -> InboxRace:
        """Seats already taken, then the oldest challenge of whoever has the fewest games."""
        games = Counter(e.invited_by.id for e in self._games.values() if e.invited_by)
        return min(waiting, key=lambda e: games[e.invited_by.id] if e.invited_by else -1)

    async def _hold_place(self, entry: InboxRace) -> None:
        try:
            self._report(entry, await self._play_through_outages(entry))
        except asyncio.CancelledError:
            await self._give_up(entry.race_id)
            raise
        except ClientError as error:
            self._report(entry, str(error))
            if not (isinstance(error, Disconnected) and error.close_code == CloseCode.TAKEN_OVER):
                await self._give_up(entry.race_id)
            await asyncio.sleep(RETRY_PAUSE_S)  # The invitation may still stand, and fail again.
        del self._games[entry.race_id]
        self._must_look.set()

    async def _play_through_outages(self, entry: InboxRace) -> str:
        while True:
            try:
                return await self._play(self._games[entry.race_id])
            except ClientError as error:
                if not is_passing(error):
                    raise
            await asyncio.sleep(RETRY_PAUSE_S)

    async def _play(self, entry: InboxRace) -> str:
        """Returns how it ended."""
        client, settings = self._client, self._settings
        try:
            await client.rules(entry.variant)
        except UnsupportedVariant:
            await client.leave(entry.race_id)
            return f"Declined, since this version cannot play {entry.variant}."
        await client.ready(entry.race_id)
        async with client.connect(entry.race_id) as game:
            verb = "Accepted" if entry.role == "invited" else "Resumed"
            self._report(entry, f"{verb} {race_link(client, game.race)}")
            self._games[entry.race_id] = replace(entry, role="seated")
            if reason := await self._wait_in_lobby(game):
                return reason
            await play_bot(game, settings.strength, speed=settings.speed)
            placed = game.me.foundation if game.me else 0
            return f"Played, and placed {counted(placed, 'card')}."

    async def _wait_in_lobby(self, game: Connection) -> str | None:
        """Returns why there will be no game, or None once the countdown has begun."""

        def is_seated() -> bool:
            return any(s.player.id == self._player.id and not s.invited for s in game.race.seats)

        def has_rival() -> bool:
            seats = (seat for seat in game.race.seats if seat.kind == "player" and not seat.invited)
            return any(seat.player.id != self._player.id for seat in seats)

        def is_lobby() -> bool:
            return game.race.status == "waiting" and game.race.starts_at is None

        timeout_s = self._settings.lobby_timeout_s
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_s):
                await game.wait_until(lambda: not (is_lobby() and is_seated() and has_rival()))
        if game.race.status == "cancelled" or not is_seated():
            return "The challenge was withdrawn."
        if not is_lobby():
            return None
        reason = "the challenger has gone"
        if has_rival():
            reason = f"the race did not start within {timeout_s:g} s"
        try:
            await self._client.leave(game.race.id)
        except ApiError as error:
            if error.code != ErrorCode.RACE_STARTED:
                raise
            return None
        return f"Left, since {reason}."

    async def _give_up(self, race_id: str) -> None:
        """Leave or resign, so that nobody waits for the bot. Best effort, so exiting is quick."""
        with suppress(ClientError, TimeoutError):
            async with asyncio.timeout(LEAVE_TIMEOUT_S):
                try:
                    await self._client.leave(race_id)
                except ApiError:
                    await self._resign(race_id)

    async def _resign(self, race_id: str) -> None:
        while True:
            try:
                await self._client.resign(race_id)
                return
            except ApiError as error:
                if error.code != ErrorCode.NOT_STARTED:
                    raise
            await asyncio.sleep(RETRY_PAUSE_S / 4)  # The countdown is running.

    def _say_online(self) -> None:
        self._say(
            f"{self._player.name} is online at {self._client.address.base_url}, and plays up to "
            f"{counted(self._settings.max_games, 'game')} at once. Ctrl-C stops it."
        )

    def _report(self, entry: InboxRace, what: str) -> None:
        rivals = [entry.invited_by] if entry.invited_by else entry.players
        kind = "Rematch" if entry.rematch_of else "Race"
        self._say(f"{kind} {entry.race_id} with {names(rivals) or 'nobody'}: {what}")

    def _say(self, line: str) -> None:
        self._console.print(sanitize(line), soft_wrap=True)


def _refuses_token(error: Exception) -> bool:
    if isinstance(error, ApiError):
        return error.code in (ErrorCode.UNAUTHORIZED, ErrorCode.BANNED)
    return isinstance(error, Disconnected) and error.close_code == CloseCode.UNAUTHORIZED


def _is_resumable(entry: InboxRace) -> bool:
    is_challenge = entry.host is not None and entry.capacity > 1
    return is_challenge and entry.role == "seated" and not entry.ended
