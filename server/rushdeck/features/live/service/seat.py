"""A seat being played through this process: it judges moves and answers them in order.

The game kept here is only a cache. A move that looks legal is queued on trust, since the append
checks it against the seat's row. Anything else is held until the cache has been checked.
"""

import asyncio
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeAlias

from rushdeck.features.live.model.history import History
from rushdeck.features.live.service.move_writer import MoveWriter
from rushdeck.features.live.service.wire import server_fault
from rushdeck.features.live.store.checkpoints import read_from_checkpoint
from rushdeck.features.live.store.moves import SeatMoves, note_board_sent
from rushdeck.features.races.model import views
from rushdeck.features.races.model.clock_steps import SMALLEST_STEP_MS
from rushdeck.features.races.model.game import Game, opening
from rushdeck.features.races.model.race import Race, SeatEvent
from rushdeck.features.races.service.folding import EVENTS_PER_CHUNK
from rushdeck.features.races.service.races import Races
from rushdeck.features.races.store.event_log import SeatLog, read_seat
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime import metrics
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import MAX_EVENTS, Ack, ErrorCode, Refusal, Rejected
from rushdeck.rules import IllegalMove, MalformedMove, parse_move


class Mover(Protocol):
    """The sender of moves: one socket, or one request."""

    rejected_at: int | None
    """The last rejected number. Higher ones assume that move, so they are rejected too."""

    def answer(self, message: Ack | Rejected) -> None: ...


class SubmittedMove(NamedTuple):
    mover: Mover
    n: int
    text: str
    over_rate: bool = False
    at_ms: int | None = None
    """A recorded time to stamp the move with, in place of the clock's."""


class _Accepted(NamedTuple):
    submitted: SubmittedMove
    move: str
    game: Game


@dataclass(slots=True)
class _Cache:
    """A seat whose race has started."""

    race_id: str
    number: int
    starts_at: int
    ends_at: int
    """Both in steady time."""
    committed: History
    head: Game
    """The game after every accepted move, committed or not."""


_Held: TypeAlias = SubmittedMove | asyncio.Future[Game | None]
"""A move, or a caller of `current`."""


class _Unchecked:
    """The cache is missing or may be wrong: the race had not started, or a commit failed."""


class _Trusted:
    """Moves that look legal go straight to the writer."""


@dataclass(slots=True)
class _Checking:
    """Everything is held, in order, until earlier moves are answered and the cache is checked."""

    held: deque[_Held] = field(default_factory=deque)
    all_answered: asyncio.Event = field(default_factory=asyncio.Event)


class LiveSeat:
    def __init__(
        self,
        seat_id: int,
        db: Database,
        clock: Clock,
        scheduler: Scheduler,
        writer: MoveWriter,
        races: Races,
    ) -> None:
        self._db, self._clock, self._scheduler = db, clock, scheduler
        self._writer, self._races = writer, races
        self.id = seat_id
        self._state: _Unchecked | _Trusted | _Checking = _Unchecked()
        self._cache: _Cache | None = None
        """None until the race has started."""
        self._queued: list[_Accepted] = []
        self._in_flight: list[_Accepted] = []

    @property
    def unanswered(self) -> int:
        held = len(self._state.held) if isinstance(self._state, _Checking) else 0
        return len(self._queued) + len(self._in_flight) + held

    @property
    def cached_n(self) -> int:
        return self._cache.committed.game.n if self._cache else 0

    def take_checkpoint(self) -> Game | None:
        return self._cache.committed.take_checkpoint() if self._cache else None

    def begin(self, race: Race, number: int) -> None:
        """Fill the cache from a race that has just started, so that no first move needs a read."""
        if (
            isinstance(self._state, _Unchecked)
            and not self._cache
            and race.starts_at
            and race.ends_at
        ):
            times = race.starts_at + race.clock_shift_ms, race.ends_at + race.clock_shift_ms
            game = opening(race.variant, race.seed)
            self._cache = _Cache(race.id, number, *times, History(game), game)
            self._state = _Trusted()

    def submit(self, submitted: SubmittedMove) -> None:
        if not isinstance(self._state, _Trusted) or self._accept(submitted) is not None:
            self._hold().append(submitted)

    async def current(self) -> Game | None:
        """The true game, once every move submitted so far has its answer."""
        game: asyncio.Future[Game | None] = asyncio.get_running_loop().create_future()
        self._hold().append(game)
        return await game

    def take_moves(self) -> SeatMoves:
        cache = self._cache
        assert cache is not None
        self._in_flight, self._queued = self._queued, []
        events = [
            SeatEvent(cache.number, game.n, game.at_ms, move, game.foundation, game.status)
            for _, move, game in self._in_flight
        ]
        return SeatMoves(cache.race_id, self.id, events, self._in_flight[-1].game.time_ms)

    def on_stored(self) -> None:
        assert self._cache is not None
        stored, self._in_flight = self._in_flight, []
        for submitted, move, game in stored:
            self._cache.committed.append(move, game)
            submitted.mover.answer(views.ack(move, game))
        if isinstance(self._state, _Checking) and not self._queued:
            self._state.all_answered.set()

    def on_refused(self) -> None:
        taken_back = self._take_back()
        self._hold().extendleft(reversed(taken_back))

    def on_failed(self, refusal: Refusal) -> None:
        for submitted in self._take_back():
            self._reject(submitted, refusal)

    def _take_back(self) -> list[SubmittedMove]:
        """Withdraw the moves in flight, and the queued ones that were built on them."""
        taken_back = [accepted.submitted for accepted in self._in_flight + self._queued]
        self._writer.withdraw(self)
        self._in_flight, self._queued = [], []
        if isinstance(self._state, _Checking):
            self._state.all_answered.set()
        else:
            self._state = _Unchecked()
        return taken_back

    def _accept(self, submitted: SubmittedMove) -> Refusal | None:
        """Queue the move if it can follow the head, or else say why not."""
        mover, n, text, over_rate, at_ms = submitted
        cache = self._cache
        if over_rate:
            return Refusal(ErrorCode.RATE_LIMITED, "Too many moves at once. Slow down.")
        try:
            move = parse_move(text)
        except MalformedMove as error:
            return Refusal(ErrorCode.MALFORMED_MOVE, str(error))
        if cache is None:
            return Refusal(ErrorCode.NOT_STARTED, "The race has not started.")
        head, now = cache.head, self._clock.steady()
        if head.status != "playing" or now >= cache.ends_at:
            return Refusal(ErrorCode.GAME_OVER, "Your game is over.")
        if mover.rejected_at is not None and n > mover.rejected_at:
            message = f"Move {mover.rejected_at} was rejected. Send it again, or say hello."
            return Refusal(ErrorCode.OUT_OF_SEQUENCE, message)
        if n != head.n + 1:
            return Refusal(ErrorCode.OUT_OF_SEQUENCE, f"Your next move is {head.n + 1}, not {n}.")
        if now < cache.starts_at - SMALLEST_STEP_MS:  # The next heartbeat will correct it.
            return Refusal(ErrorCode.UNAVAILABLE, "The server's clock is behind. Send it again.")
        if self._writer.is_full:
            message = "The server is too busy to store the move. Send it again."
            return Refusal(ErrorCode.UNAVAILABLE, message)
        try:
            stamp = now - cache.starts_at if at_ms is None else at_ms
            cache.head = game = head.after_move(move, max(stamp, head.at_ms))
        except IllegalMove as error:
            return Refusal(ErrorCode.ILLEGAL_MOVE, str(error))
        mover.rejected_at = None
        self._queued.append(_Accepted(submitted, move.text, game))
        self._writer.enqueue(self, by_player=at_ms is None)
        return None

    def _hold(self) -> deque[_Held]:
        if not isinstance(self._state, _Checking):
            self._state = _Checking()
            self._scheduler.spawn(self._drain(self._state))
        return self._state.held

    async def _drain(self, checking: _Checking) -> None:
        held, is_trusted = checking.held, False
        interrupted: Refusal = Unavailable()
        try:
            while held:
                is_trusted = False
                while self._queued or self._in_flight:
                    checking.all_answered.clear()
                    await checking.all_answered.wait()
                checked = len(held)  # What arrives during the check needs a check of its own.
                numbers = (entry.n for entry in held if isinstance(entry, SubmittedMove))
                failure = await self._check_cache(max(1, min(numbers, default=MAX_EVENTS)))
                is_trusted = self._cache is not None and not failure
                while checked and self._settle(held[0], failure):
                    held.popleft()
                    checked -= 1
        except Exception:
            interrupted = server_fault()
            raise
        finally:
            self._state = _Trusted() if is_trusted else _Unchecked()
            for entry in held:  # Left only by a shutdown or a fault.
                self._settle(entry, interrupted)

    def _settle(self, entry: _Held, failure: Refusal | None) -> bool:
        """Deal with a held entry, unless its answer must wait for the acks of earlier ones."""
        refusal = failure
        if isinstance(entry, SubmittedMove) and not failure:
            refusal = self._accept(entry)
            if refusal is None:
                return True
        if self._queued and not failure:
            return False
        if isinstance(entry, SubmittedMove):
            assert refusal is not None
            if failure or not self._ack_again(entry):
                self._reject(entry, refusal)
        elif failure and not entry.cancelled():
            entry.set_exception(failure)
        elif not entry.cancelled():
            entry.set_result(self._cache.head if self._cache else None)
        return True

    async def _check_cache(self, from_n: int) -> Refusal | None:
        """Afterwards it has every event from `from_n` on, to answer a move that is sent again."""
        try:
            committed, log = await self._read(from_n)
            if log.status == "waiting" and log.starts_at and self._clock.steady() >= log.starts_at:
                await self._races.catch_up(log.race_id)
                committed, log = await self._read(from_n)
            if log.status != "waiting" and log.awaits_board and not log.is_void:
                # Stored first, or a player could see the deal and then be allowed to start again.
                await self._db.write_first(note_board_sent, log.race_id, self.id)
        except Refusal as refusal:
            return refusal
        if log.is_void:
            return None  # It may be started again, so its cards stay unseen.
        if log.status != "waiting" and log.starts_at is not None and log.ends_at is not None:
            committed = committed or History(opening(log.variant, log.seed))
            for event in log.events:
                committed.append(event.move, committed.game.after(event))
                if event.n % EVENTS_PER_CHUNK == 0:
                    await asyncio.sleep(0)  # A long log must not hold up other seats' moves.
            self._cache = _Cache(
                log.race_id, log.number, log.starts_at, log.ends_at, committed, committed.game
            )
        return None

    async def _read(self, from_n: int) -> tuple[History | None, SeatLog]:
        """What is known already, from the cache or a checkpoint, and the events after that."""
        if self._cache and (committed := self._cache.committed).start_n < from_n:
            return committed, await self._db.read_quick(read_seat, self.id, committed.game.n)
        checkpoint, log = await self._db.read_quick(read_from_checkpoint, self.id, from_n)
        return History(checkpoint) if checkpoint else None, log

    def _ack_again(self, submitted: SubmittedMove) -> bool:
        """A stored move that is sent again gets its first ack."""
        try:
            move = parse_move(submitted.text).text
        except MalformedMove:
            return False
        if submitted.over_rate or not (
            self._cache and self._cache.committed.holds(submitted.n, move)
        ):
            return False
        if submitted.n <= (submitted.mover.rejected_at or 0):
            submitted.mover.rejected_at = None
        submitted.mover.answer(views.ack(move, self._cache.committed.game_after(submitted.n)))
        return True

    def _reject(self, submitted: SubmittedMove, refusal: Refusal) -> None:
        mover = submitted.mover
        mover.rejected_at = min(submitted.n, mover.rejected_at or submitted.n)
        metrics.rejections.labels(refusal.code).inc()
        game = self._cache.committed.game if self._cache else None
        mover.answer(views.rejected(submitted.n, refusal, game))
