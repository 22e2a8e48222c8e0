"""The seats that this process has cached, and play for callers that keep no socket."""

import asyncio
from collections.abc import Iterator

from rushdeck.features.live.service.move_writer import MoveWriter
from rushdeck.features.live.service.race_topic import RaceTopic
from rushdeck.features.live.service.seat import LiveSeat, SubmittedMove
from rushdeck.features.live.store.moves import take_over_seat
from rushdeck.features.races.model import views
from rushdeck.features.races.model.race import Seat, not_seated
from rushdeck.features.races.service.folding import load_game
from rushdeck.features.races.service.races import Races
from rushdeck.features.races.store.read import find_seat, load_race
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Ack, BoardAt, ErrorCode, NewMove, Refusal, Rejected

KEEP_UNUSED_S = 30


class _OneMove:
    def __init__(self) -> None:
        self.rejected_at: int | None = None
        self.answered: asyncio.Future[Ack | Rejected] = asyncio.get_running_loop().create_future()

    def answer(self, message: Ack | Rejected) -> None:
        if not self.answered.cancelled():
            self.answered.set_result(message)


class SeatCache:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        limits: Limits,
        scheduler: Scheduler,
        topic: RaceTopic,
        writer: MoveWriter,
        races: Races,
    ) -> None:
        self._db, self._clock, self._limits = db, clock, limits
        self._scheduler, self._topic, self._writer = scheduler, topic, writer
        self._races = races
        self._live: dict[int, LiveSeat] = {}
        self._holders: dict[int, int] = {}
        self._used_at: dict[int, int] = {}
        """When each seat that no socket holds was last used."""
        scheduler.every(5, self._forget_unused)

    def __len__(self) -> int:
        return len(self._live)

    def __iter__(self) -> Iterator[LiveSeat]:
        return iter(self._live.values())

    def get(self, seat_id: int) -> LiveSeat:
        if seat_id not in self._live:
            self._live[seat_id] = LiveSeat(
                seat_id, self._db, self._clock, self._scheduler, self._writer, self._races
            )
        if seat_id not in self._holders:
            self._used_at[seat_id] = self._clock.steady()
        return self._live[seat_id]

    def hold(self, seat_id: int) -> LiveSeat:
        """As `get`, and keep the seat cached until it is released."""
        self._holders[seat_id] = self._holders.get(seat_id, 0) + 1
        self._used_at.pop(seat_id, None)
        return self.get(seat_id)

    def release(self, seat: LiveSeat) -> None:
        self._holders[seat.id] -= 1
        if not self._holders[seat.id]:
            del self._holders[seat.id]
            self._used_at[seat.id] = self._clock.steady()

    def pay_for_loading(self, budget: Budget, seat_id: int, n: int) -> None:
        """Charge for the seat's events that the cache has yet to play through."""
        cached = self._live[seat_id].cached_n if seat_id in self._live else 0
        budget.charge(prices.playing_events(max(0, n - cached)))

    async def take_over(self, race_id: str, seat: Seat) -> int:
        """A new socket's number, higher than any other's on this seat, in any process."""
        if self._topic.has_broker:
            return await self._db.write(take_over_seat, race_id, seat.id)
        return seat.socket_number + 1

    async def board(self, budget: Budget, race_id: str, player_id: str) -> BoardAt:
        seat_id, n = await self._db.read_one_statement(find_seat, race_id, player_id)
        self.pay_for_loading(budget, seat_id, n)
        self._races.requested.publish(race_id, player_id)
        return views.board_at(await self.get(seat_id).current())

    async def stored_board(self, budget: Budget, race_id: str, player_id: str) -> BoardAt:
        """Unlike `board`, this neither deals the player in nor shows that they are there."""
        race = await self._db.read_quick(load_race, race_id)
        if (seat := race.seat_of(player_id)) is None:
            raise not_seated()
        if not race.has_dealt(seat):
            return views.board_at(None)
        budget.charge(prices.playing_events(seat.n))
        return views.board_at(await load_game(self._db, budget, race, seat.id, seat.n))

    async def move(self, budget: Budget, race_id: str, player_id: str, move: NewMove) -> Ack:
        seat_id, n = await self._db.read_one_statement(find_seat, race_id, player_id)
        self.pay_for_loading(budget, seat_id, n)
        answer = await self.play(seat_id, move.n, move.move)
        if isinstance(answer, Rejected):
            raise Refusal(ErrorCode(answer.code), answer.message)
        return answer

    async def play(
        self, seat_id: int, n: int, move: str, at_ms: int | None = None
    ) -> Ack | Rejected:
        seat, mover = self.get(seat_id), _OneMove()
        if seat.unanswered >= self._limits.max_unanswered:
            raise Refusal(ErrorCode.RATE_LIMITED, "Too many moves are waiting for their answers.")
        seat.submit(SubmittedMove(mover, n, move, at_ms=at_ms))
        return await mover.answered

    async def _forget_unused(self) -> None:
        before = self._clock.steady() - KEEP_UNUSED_S * 1000
        for seat_id, used_at in list(self._used_at.items()):
            if used_at <= before and not self._live[seat_id].unanswered:
                del self._live[seat_id], self._used_at[seat_id]
