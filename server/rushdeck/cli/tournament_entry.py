"""How `play` and `bot` follow a tournament: entering it, and waiting for each round's race."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from datetime import datetime

from rich.console import Console

from rushdeck.cli.terminal import counted, sanitize, tournament_standings
from rushdeck.client import ApiError, Client, ClientError, Connection
from rushdeck.client.errors import is_passing
from rushdeck.protocol import Announcement, ErrorCode, Player, Round, Tournament

RUNNING_POLL_S = 2.0
"""The inbox does not show that a round has ended, for a player who has ended their own game."""
IDLE_POLL_S = 15.0
"""The inbox shows a round's opening at once, so this is for announcements."""
LEADERS_SHOWN = 10
HOW_TO_BE_A_MEMBER = (
    "Join the club by its invite link in a browser, set a password there, and give that --name."
)


class TournamentEntry:
    """One player's part in a tournament. It prints each piece of news once."""

    def __init__(
        self, client: Client, player: Player, id: str, console: Console, *, asks: bool
    ) -> None:
        """With `asks`, a window round waits for `start`. Without, it is begun as it opens."""
        self._client, self._player, self._id, self._console = client, player, id, console
        self._asks = asks
        self._changed = asyncio.Event()
        self._status = ""
        self._announced: list[Announcement] = []
        self._rounds_shown = 0
        self.link = self._link_to(id)
        self.is_waiting = asyncio.Event()
        """Set while `next_race` has looked, and found that it must wait."""

    async def enter(self) -> None:
        """One that is over is not entered, and only shown."""
        try:
            tournament = await self._client.tournament(self._id)
        except ApiError as error:
            if error.code != ErrorCode.FORBIDDEN:
                raise
            raise ApiError(error.code, f"{error.message} {HOW_TO_BE_A_MEMBER}") from error
        if not _is_over(tournament):
            await self._client.rules(tournament.variant)  # Raises if it could not be played.
            tournament = await self._client.join_tournament(self._id)
            self._say(f"{self._player.name} is in {self.link}")
        self._say(
            f"{tournament.name}: {counted(len(tournament.rounds), 'round')} of "
            f"{tournament.variant}, {counted(tournament.entrants, 'entrant')}."
        )

    async def next_race(self) -> str | None:
        """Wait until the player has a game to play. None once they will have no more."""
        watcher = asyncio.create_task(self._watch_inbox())
        try:
            while True:
                self._changed.clear()
                try:
                    tournament = await self._client.tournament(self._id)
                    self._say_announcements(tournament)
                    if race_id := await self._race_to_play(tournament):
                        return race_id
                    if await self._report(tournament):
                        return None
                    poll_s = RUNNING_POLL_S if _running(tournament) else IDLE_POLL_S
                except ClientError as error:
                    if not is_passing(error):
                        raise
                    self._set_status(f"{error} Still trying.")
                    poll_s = RUNNING_POLL_S
                self.is_waiting.set()
                with suppress(TimeoutError):
                    async with asyncio.timeout(poll_s):
                        await self._changed.wait()
        finally:
            self.is_waiting.clear()
            watcher.cancel()
            await asyncio.wait([watcher])

    @asynccontextmanager
    async def playing(self, race_id: str) -> AsyncIterator[Connection]:
        """A round that is ended in its countdown cancels its races, and the tournament goes on."""
        async with self._client.connect(race_id) as game:
            self._set_status(f"Playing round {game.race.round}.")
            try:
                yield game
            except ApiError as error:
                if error.code != ErrorCode.RACE_CANCELLED:
                    raise
                self._say(f"Round {game.race.round} was ended before your game began.")

    async def start(self) -> str:
        """Begin the player's game of the window round that is open. Returns its race's id."""
        tournament = await self._client.tournament(self._id)
        round = _running(tournament)
        if round is None or not _can_begin(tournament, round):
            raise ApiError(ErrorCode.ROUND_NOT_OPEN, "No round is waiting for you to start it.")
        return (await self._client.attempt_round(self._id, round.round)).id

    async def withdraw(self) -> None:
        await self._client.withdraw(self._id)
        self._say("You have withdrawn.")

    async def show_standings(self) -> None:
        """The leaders, and the player's own row."""
        entries = (await self._client.standings(self._id, limit=LEADERS_SHOWN)).entries
        if all(entry.player.id != self._player.id for entry in entries):
            try:
                own = await self._client.standings(self._id, around=self._player.id, limit=1)
                entries += own.entries
            except ApiError as error:
                if error.code != ErrorCode.NOT_FOUND:
                    raise
        self._console.print(tournament_standings(entries, own_id=self._player.id))

    async def _watch_inbox(self) -> None:
        """Only a hint to look again. Polling meets any failure too, and reports it."""
        while True:
            with suppress(ClientError):
                async with aclosing(self._client.follow_inbox()) as inboxes:
                    async for _ in inboxes:
                        self._changed.set()
            self._changed.set()
            await asyncio.sleep(RUNNING_POLL_S)

    async def _race_to_play(self, tournament: Tournament) -> str | None:
        if tournament.entry is None or tournament.entry.status != "entered":
            return None
        for game in tournament.games:
            if not game.ended:
                return game.race_id
        round = _running(tournament)
        if round and not self._asks and _can_begin(tournament, round):
            try:
                return (await self._client.attempt_round(self._id, round.round)).id
            except ApiError as error:
                if error.code != ErrorCode.ROUND_NOT_OPEN:  # It may just have closed.
                    raise
        return None

    async def _report(self, tournament: Tournament) -> bool:
        """Say how things stand. Returns whether there is nothing left to wait for."""
        if last_word := self._last_word(tournament):
            self._say(last_word)
            await self.show_standings()
            if following := (tournament.current if _is_over(tournament) else tournament.next):
                self._say(f"The next one to play is {self._link_to(following)}")
            return True
        finished = sum(round.status == "finished" for round in tournament.rounds)
        if finished > self._rounds_shown:
            self._say(f"After round {finished}:")
            await self.show_standings()
            self._rounds_shown = finished
        self._set_status(self._what_is_awaited(tournament))
        return False

    def _last_word(self, tournament: Tournament) -> str | None:
        entry, last = tournament.entry, tournament.rounds[-1]
        if entry and entry.status == "kicked":
            raise ApiError(
                ErrorCode.FORBIDDEN, "The organiser has removed you from the tournament."
            )
        if _is_over(tournament):
            return "Final standings:" if tournament.status == "finished" else "It was cancelled."
        if entry is None or entry.status == "withdrawn":
            return "You are no longer in the tournament."
        if entry.out_after is not None:
            return f"You did not qualify in round {entry.out_after}."
        if last.is_open and last.window_s and _has_played(tournament, last):
            return f"The standings so far. The last round is open{_until(last)}."
        return None

    def _what_is_awaited(self, tournament: Tournament) -> str:
        if tournament.entry and tournament.entry.status == "pending":
            return "Waiting for the organiser to admit you."
        if round := _running(tournament):
            if _can_begin(tournament, round):
                return (
                    f"Round {round.round} is open{_until(round)}. Type start to start your clock."
                )
            return f"Waiting for round {round.round} to end."
        upcoming = next(round for round in tournament.rounds if round.status == "scheduled")
        if upcoming.opens_at is None:
            return f"Waiting for the organiser to start round {upcoming.round}."
        return f"Round {upcoming.round} opens at {_local(upcoming.opens_at)}."

    def _say_announcements(self, tournament: Tournament) -> None:
        for announcement in reversed(tournament.announcements):
            if announcement not in self._announced:
                self._say(f"The organiser says: {announcement.text}")
        self._announced = tournament.announcements

    def _set_status(self, status: str) -> None:
        if status != self._status:
            self._status = status
            self._say(status)

    def _say(self, line: str) -> None:
        self._console.print(sanitize(line), soft_wrap=True)

    def _link_to(self, id: str) -> str:
        return f"{self._client.address.base_url}/#/tournament/{id}"


def _is_over(tournament: Tournament) -> bool:
    return tournament.status in ("finished", "cancelled")


def _running(tournament: Tournament) -> Round | None:
    return next((round for round in tournament.rounds if round.status == "running"), None)


def _can_begin(tournament: Tournament, round: Round) -> bool:
    entry = tournament.entry
    may_play = entry is not None and entry.status == "entered" and entry.out_after is None
    is_window_open = round.is_open and round.window_s is not None
    return may_play and is_window_open and not _has_played(tournament, round)


def _has_played(tournament: Tournament, round: Round) -> bool:
    return any(game.round == round.round for game in tournament.games)


def _until(round: Round) -> str:
    return f" until {_local(round.closes_at)}" if round.closes_at else ""


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M %Z}"
