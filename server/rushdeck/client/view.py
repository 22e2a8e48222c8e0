"""What one socket knows of a race, kept up to date from its messages. No I/O."""

import time
from collections.abc import Iterable
from datetime import datetime, timedelta

from msgspec.structs import replace

from rushdeck.protocol import (
    Ack,
    Board,
    Moved,
    Progress,
    Race,
    RaceChanged,
    Rejected,
    Seat,
    ServerMessage,
    State,
)

_IDLE_WAIT = timedelta(minutes=10)
"""How long the server lets a connected player go without a move."""


class RaceView:
    """A race's latest known state. Messages can arrive out of order, and older data is ignored."""

    race: Race
    """With every seat's progress live. Ranks are as the server last gave them."""
    seat: int | None
    """None for a spectator."""
    n: int
    board: Board | None
    """The seat's position after `n` events. None before the start, and for a spectator."""
    boards: dict[int, Board]
    """In an open race, the boards of the other seats."""

    @property
    def me(self) -> Seat | None:
        return next((seat for seat in self.race.seats if seat.seat == self.seat), None)

    @property
    def playing(self) -> bool:
        """Whether this seat can move now."""
        me = self.me
        return me is not None and me.status == "playing" and self.board is not None

    @property
    def now(self) -> datetime:
        """The server's clock."""
        return self._server_time + timedelta(
            seconds=time.monotonic() - self._server_time_received_at
        )

    def apply(self, message: ServerMessage) -> None:
        match message:
            case State():
                self._reset(message)
            case RaceChanged(race=race):
                self._update_race(race)
            case Ack(n=n, board=board) if self.seat is not None:
                self._update_board(n, board)
                placed = sum(board.foundations)
                self._advance([Progress(self.seat, n, message.at_ms, placed, message.status)])
            case Rejected(state_n=n, board=board):
                self._update_board(n, board)
            case Moved(events=events):
                self._advance(events)
                for event in events:
                    if event.seat == self.seat:  # Only with a read-only token.
                        self._update_board(event.n, event.board)
                    elif event.board is not None:
                        self.boards[event.seat] = event.board

    def _reset(self, state: State) -> None:
        self.race, self.seat, self.n, self.board = state.race, state.seat, state.n, state.board
        self.boards = {b.seat: b.board for b in state.boards or () if b.seat != state.seat}
        self._moved_at_ms: dict[int, int] = {}
        self._server_time, self._server_time_received_at = state.now, time.monotonic()

    def _update_board(self, n: int, board: Board | None) -> None:
        if board is not None and n >= self.n:
            self.n, self.board = n, board

    def _update_race(self, race: Race) -> None:
        if race.id != self.race.id or race.version < self.race.version:
            return
        known = {seat.seat: seat for seat in self.race.seats}
        self._set_seats(race, (_newer(s, known.get(s.seat, s)) for s in race.seats))

    def _advance(self, events: list[Progress]) -> None:
        seats = {seat.seat: seat for seat in self.race.seats}
        for event in events:
            seat = seats.get(event.seat)
            if seat is not None and event.n > seat.n:
                seats[event.seat] = _after(seat, event)
                self._moved_at_ms[event.seat] = event.at_ms
        self._set_seats(self.race, seats.values())

    def _set_seats(self, race: Race, seats: Iterable[Seat]) -> None:
        moved = self._moved_at_ms
        self.race = replace(race, seats=[_postponed(race, s, moved.get(s.seat)) for s in seats])


def _postponed(race: Race, seat: Seat, moved_at_ms: int | None) -> Seat:
    """A move postpones a claim, and the server sends no `race` to say so."""
    if seat.claimable_at is None or race.starts_at is None or moved_at_ms is None:
        return seat
    if seat.status != "playing":
        return replace(seat, away_since=None, claimable_at=None)
    moved_at = race.starts_at + timedelta(milliseconds=moved_at_ms)
    last_seen = seat.away_since or seat.claimable_at - _IDLE_WAIT
    if moved_at <= last_seen:
        return seat
    claimable_at = seat.claimable_at + (moved_at - last_seen)
    return replace(seat, away_since=seat.away_since and moved_at, claimable_at=claimable_at)


def _newer(incoming: Seat, known: Seat) -> Seat:
    if known.n <= incoming.n:
        return incoming
    return replace(
        incoming, n=known.n, status=known.status, foundation=known.foundation, time_ms=known.time_ms
    )


def _after(seat: Seat, event: Progress) -> Seat:
    # After an undo the true time is an earlier one, which comes with the next `race`.
    time_ms = seat.time_ms if event.foundation == seat.foundation else event.at_ms
    return replace(
        seat, n=event.n, status=event.status, foundation=event.foundation, time_ms=time_ms
    )
