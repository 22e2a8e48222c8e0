"""A seat being played through this process: it judges moves and answers them in order.

The game kept here is only a cache. A move that looks legal is queued on trust, since the append
checks it against the seat's row. Anything else is held until the cache has been checked.
"""

import asyncio
from collections import deque
from typing import NamedTuple, Protocol

from rushdeck.domain import views
from rushdeck.domain.game import Game, opening
from rushdeck.domain.history import History
from rushdeck.domain.race import SeatEvent
from rushdeck.protocol import Ack, ErrorCode, Refusal, Rejected
from rushdeck.rules import IllegalMove, MalformedMove, parse_move
from rushdeck.service import metrics
from rushdeck.service.core import Core
from rushdeck.store.append import Run
from rushdeck.store.database import Unavailable
from rushdeck.store.log import SeatLog, read_seat


class Mover(Protocol):
    """Where moves come from: one socket, or one request."""

    rejected_at: int | None
    """After a rejection, higher numbers are for positions that their sender never saw."""

    def answer(self, message: Ack | Rejected) -> None: ...


class Attempt(NamedTuple):
    mover: Mover
    n: int
    text: str
    over_rate: bool = False
    at_ms: int | None = None
    """A recorded time to stamp the move with, in place of the clock's."""


class _Accepted(NamedTuple):
    attempt: Attempt
    move: str
    game: Game


class LiveSeat:
    def __init__(self, core: Core, seat_id: int) -> None:
        self.id = seat_id
        self._core = core
        self._log: SeatLog | None = None
        self._history: History | None = None
        """What is committed. None before the start."""
        self._head: Game | None = None
        """The game after every accepted move. None unless it can be built on."""
        self._queued: list[_Accepted] = []
        self._in_flight: list[_Accepted] = []
        self._held: deque[Attempt | asyncio.Future[Game | None]] | None = None
        self._on_idle: asyncio.Future[None] | None = None

    @property
    def unanswered(self) -> int:
        return len(self._queued) + len(self._in_flight) + len(self._held or ())

    def submit(self, attempt: Attempt) -> None:
        if self._held is not None or self._head is None or self._accept(attempt) is not None:
            self._hold().append(attempt)

    async def current(self) -> Game | None:
        """The true game, once every move submitted so far has its answer."""
        game: asyncio.Future[Game | None] = asyncio.get_running_loop().create_future()
        self._hold().append(game)
        return await game

    def take_run(self) -> Run:
        assert self._log is not None
        self._in_flight, self._queued = self._queued, []
        number = self._log.number
        events = [
            SeatEvent(number, game.n, game.at_ms, move, game.foundation, game.status)
            for _, move, game in self._in_flight
        ]
        return Run(self._log.race_id, self.id, events, self._in_flight[-1].game.time_ms)

    def run_stored(self) -> None:
        assert self._history is not None
        stored, self._in_flight = self._in_flight, []
        for attempt, move, game in stored:
            self._history.append(move, game)
            attempt.mover.answer(views.ack(move, game))
        self._note_if_idle()

    def run_refused(self) -> None:
        self._hold().extendleft(reversed(self._take_back()))

    def run_failed(self) -> None:
        for attempt in self._take_back():
            self._reject(attempt, Unavailable())

    def _take_back(self) -> list[Attempt]:
        """Later moves were built on the run, so they must not be stored without it."""
        attempts = [accepted.attempt for accepted in self._in_flight + self._queued]
        self._core.writer.withdraw(self, len(self._queued))
        self._in_flight, self._queued, self._head = [], [], None
        self._note_if_idle()
        return attempts

    def _accept(self, attempt: Attempt) -> Refusal | None:
        """Queue the move if it can follow the head, or else say why not."""
        mover, n, text, over_rate, at_ms = attempt
        core, head, log = self._core, self._head, self._log
        if over_rate:
            return Refusal(ErrorCode.RATE_LIMITED, "Too many moves at once. Slow down.")
        try:
            move = parse_move(text)
        except MalformedMove as error:
            return Refusal(ErrorCode.MALFORMED_MOVE, str(error))
        if head is None or log is None or log.starts_at is None or log.ends_at is None:
            return Refusal(ErrorCode.NOT_STARTED, "The race has not started.")
        now = core.clock.now()
        if head.status != "playing" or now >= log.ends_at:
            return Refusal(ErrorCode.GAME_OVER, "Your game is over.")
        if mover.rejected_at is not None and n > mover.rejected_at:
            message = f"Move {mover.rejected_at} was rejected. Send it again, or say hello."
            return Refusal(ErrorCode.OUT_OF_SEQUENCE, message)
        if n != head.n + 1:
            return Refusal(ErrorCode.OUT_OF_SEQUENCE, f"Your next move is {head.n + 1}, not {n}.")
        if core.writer.queued_moves >= core.limits.max_queued_moves:
            message = "The server is too busy to store the move. Send it again."
            return Refusal(ErrorCode.UNAVAILABLE, message)
        try:
            stamp = now - log.starts_at if at_ms is None else at_ms
            self._head = game = head.after_move(move, max(stamp, head.at_ms))
        except IllegalMove as error:
            return Refusal(ErrorCode.ILLEGAL_MOVE, str(error))
        mover.rejected_at = None
        self._queued.append(_Accepted(attempt, move.text, game))
        core.writer.enqueue(self)
        return None

    def _hold(self) -> deque[Attempt | asyncio.Future[Game | None]]:
        if self._held is None:
            self._held = deque()
            self._core.tasks.spawn(self._work_off(self._held))
        return self._held

    async def _work_off(self, held: deque[Attempt | asyncio.Future[Game | None]]) -> None:
        try:
            while held:
                while self._queued or self._in_flight:
                    self._on_idle = asyncio.get_running_loop().create_future()
                    await self._on_idle
                checked = len(held)  # What arrives during the check needs a check of its own.
                failure = await self._check_cache()
                while checked and self._settle(held[0], failure):
                    held.popleft()
                    checked -= 1
        finally:
            self._held = None
            for entry in held:  # Left only by a shutdown or a fault.
                self._settle(entry, Unavailable())

    def _settle(
        self, entry: Attempt | asyncio.Future[Game | None], failure: Refusal | None
    ) -> bool:
        """Deal with a held entry, unless its answer must wait for the acks of earlier ones."""
        refusal = failure
        if isinstance(entry, Attempt) and not failure:
            refusal = self._accept(entry)
            if refusal is None:
                return True
        if self._queued and not failure:
            return False
        if isinstance(entry, Attempt):
            assert refusal is not None
            if failure or not self._ack_again(entry):
                self._reject(entry, refusal)
        elif failure and not entry.cancelled():
            entry.set_exception(failure)
        elif not entry.cancelled():
            entry.set_result(self._head)
        return True

    async def _check_cache(self) -> Refusal | None:
        core, known = self._core, self._history.game.n if self._history else 0
        try:
            log = await core.db.glance(read_seat, self.id, known)
            if log.status == "waiting" and log.starts_at and core.clock.now() >= log.starts_at:
                await core.catch_up(log.race_id)
                log = await core.db.glance(read_seat, self.id, known)
        except Refusal as refusal:
            self._head = None
            return refusal
        if log.status != "waiting":
            self._history = history = self._history or History(opening(log.variant, log.seed))
            for event in log.events:
                history.append(event.move, history.game.after(event))
            self._head = history.game
        self._log = log._replace(events=[])
        return None

    def _ack_again(self, attempt: Attempt) -> bool:
        """A stored move that is sent again gets its first ack."""
        try:
            move = parse_move(attempt.text).text
        except MalformedMove:
            return False
        if attempt.over_rate or not (self._history and self._history.holds(attempt.n, move)):
            return False
        if attempt.n <= (attempt.mover.rejected_at or 0):
            attempt.mover.rejected_at = None
        attempt.mover.answer(views.ack(move, self._history.game_after(attempt.n)))
        return True

    def _reject(self, attempt: Attempt, refusal: Refusal) -> None:
        mover = attempt.mover
        mover.rejected_at = min(attempt.n, mover.rejected_at or attempt.n)
        metrics.rejections.labels(refusal.code).inc()
        game = self._history.game if self._history else None
        mover.answer(views.rejected(attempt.n, refusal, game))

    def _note_if_idle(self) -> None:
        if self._on_idle and not self._queued and not self._on_idle.done():
            self._on_idle.set_result(None)
