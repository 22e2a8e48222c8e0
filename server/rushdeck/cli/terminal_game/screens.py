"""Two ways to show a game: a screen that is redrawn, and a transcript for pipes and Windows."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.segment import SegmentLines
from rich.text import Text

from rushdeck.cli.terminal import names, sanitize, standings
from rushdeck.cli.terminal_game.absences import Absence, Absences
from rushdeck.cli.terminal_game.board_picture import board_picture
from rushdeck.cli.terminal_game.keyboard import key_by_key
from rushdeck.client import Connection
from rushdeck.rules import Variant

RIVALS_SHOWN = 4
LEGAL_MOVES_SHOWN = 20


class Transcript:
    """Prints the table after each command, and a line whenever a rival gets further."""

    def __init__(self, console: Console, game: Connection, variant: Variant, link: str) -> None:
        self._console, self._game, self._link = console, game, link
        self._variant = variant
        self._notice = ""
        self._phase: object = None
        self._absences = Absences()
        self._last_printed: dict[int, str] = {}

    @contextmanager
    def shown(self) -> Iterator[None]:
        yield

    def answer(self, notice: str) -> None:
        """Show a command's result: `notice` if there is one, and otherwise the table."""
        if notice:
            self._console.print(sanitize_lines(notice), soft_wrap=True)
        else:
            self._console.print(Group(Text(), self._headline(), *self._table()))

    def refresh(self, typing: str) -> None:
        game = self._game
        self._absences.note_moves(game.race, game.now)
        absence = self._absence()
        away = absence and (absence.player.id, absence.claimable_at <= game.now)
        phase = (game.connected, game.race.starts_at, game.board is None, game.playing, away)
        if phase != self._phase:
            self._phase = phase
            self.answer("")
        for seat in game.race.seats:
            status = "invited" if seat.invited else seat.status.replace("_", " ")
            progress = f"{seat.foundation} cards, {status}"
            if seat.seat != game.seat and self._last_printed.get(seat.seat) != progress:
                self._last_printed[seat.seat] = progress
                self._console.print(f"{sanitize(seat.player.name)}: {progress}")

    def _headline(self) -> Text:
        return Text.assemble((sanitize(self._variant.name), "bold"), "  ", self._status_line())

    def _status_line(self) -> str:
        game, race = self._game, self._game.race
        if not game.connected:
            return "Reconnecting. The clock runs on."
        if invited := names(seat.player for seat in race.seats if seat.invited):
            return f"Waiting for {invited} to accept. Link: {sanitize(self._link)}"
        if race.starts_at is None or race.ends_at is None:
            return (
                f"{len(race.seats)} of {race.capacity} seats taken. Invite: {sanitize(self._link)}"
            )
        if game.board is None:
            return f"Starting in {self._seconds_until(race.starts_at)} s"
        if absence := self._absence():
            name = sanitize(absence.player.name)
            if absence.claimable_at <= game.now:
                return f"{name} has walked away. Type claim to stop waiting."
            return f"{name} is away. You can claim in {self._time_until(absence.claimable_at)}."
        if not game.playing:
            return "Your game is over. The others play on; quit leaves them to it."
        return f"{self._time_until(race.ends_at)} left"

    def _absence(self) -> Absence | None:
        """Only once the player's own game has ended, since no claim is possible before."""
        game = self._game
        if game.board is None or game.playing:
            return None
        return self._absences.first(game.race, game.now)

    def _time_until(self, moment: datetime) -> str:
        minutes, seconds = divmod(self._seconds_until(moment), 60)
        return f"{minutes}:{seconds:02}"

    def _seconds_until(self, moment: datetime) -> int:
        return max(0, math.ceil((moment - self._game.now).total_seconds()))

    def _table(self) -> list[RenderableType]:
        board = self._game.board
        if board is None or not self._game.playing:
            return []
        if board.finish:
            advice = "Every card can go home. Type finish."
        elif board.stuck:
            advice = f"No move leads anywhere. Type {'u or ' * board.can_undo}resign."
        else:
            more = " ..." if len(board.legal) > LEGAL_MOVES_SHOWN else ""
            advice = f"Legal: {sanitize(' '.join(board.legal[:LEGAL_MOVES_SHOWN]))}{more}"
        ascii_only = self._console.options.ascii_only
        return [board_picture(board, self._variant, ascii_only=ascii_only), Text(), Text(advice)]


class Screen(Transcript):
    """Fills the terminal, and draws the line being typed so that updates never overwrite it."""

    @contextmanager
    def shown(self) -> Iterator[None]:
        self._live = Live(console=self._console, screen=True, auto_refresh=False)
        with key_by_key(), self._live:
            yield

    def answer(self, notice: str) -> None:
        self._notice = notice

    def refresh(self, typing: str) -> None:
        console, game = self._console, self._game
        self._absences.note_moves(game.race, game.now)
        prompt = Text.assemble("> ", typing[-(console.width - 4) :], (" ", "reverse"))
        notice = Text(sanitize_lines(self._notice or "Type a move, or help."), style="yellow")
        rivals = standings(game.race, own_seat=game.seat, limit=RIVALS_SHOWN)
        head, table, ranks, foot = (
            console.render_lines(Group(*parts))
            for parts in ([self._headline()], self._table(), [Text(), rivals], [notice, prompt])
        )
        # On a short terminal the standings are cut first. The prompt is always shown.
        body = (head + table + ranks)[: max(0, console.height - len(foot))]
        self._live.update(SegmentLines(body + foot, new_lines=True), refresh=True)


def sanitize_lines(text: str) -> str:
    return "\n".join(map(sanitize, text.split("\n")))
