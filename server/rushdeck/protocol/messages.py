"""What crosses a race's WebSocket: one JSON object a text frame, told apart by `type`."""

from datetime import datetime
from typing import TypeAlias

from msgspec import Struct

from rushdeck.protocol.board import Board
from rushdeck.protocol.fields import MoveNumber, MoveText, SeatStatus
from rushdeck.protocol.races import Race


class Hello(Struct, tag="hello"):
    """The first message. No token, or no seat, makes a spectator. Sent again, it gets a `state`."""

    token: str | None = None


class Ready(Struct, tag="ready"):
    """Mark the seat ready."""


class Resign(Struct, tag="resign"):
    """End the seat's game, keeping the cards placed."""


class MakeMove(Struct, tag="move", gc=False):
    """Make a move. There is no need to wait for its `ack` before sending the next."""

    n: MoveNumber
    move: MoveText


ClientMessage: TypeAlias = Hello | Ready | Resign | MakeMove


class SeatBoard(Struct):
    seat: int
    n: int
    board: Board


class State(Struct, tag="state"):
    """All that a client needs to resume. It answers `hello`, and comes again at the start.

    `board` is null before the start and for spectators. `boards` has every seat's in an open race
    that has started. `now` is the server's clock.
    """

    race: Race
    seat: int | None
    n: int
    board: Board | None
    now: datetime
    boards: list[SeatBoard] | None = None


class RaceChanged(Struct, tag="race"):
    """The seating, the host or who is connected changed, the countdown began, or a game ended."""

    race: Race


class Ack(Struct, tag="ack", gc=False):
    """The move was legal and is committed to the database. `board` is the position after it."""

    n: int
    move: str
    at_ms: int
    status: SeatStatus
    board: Board


class Rejected(Struct, tag="rejected"):
    """Nothing changed and play goes on. `state_n` and `board` are the seat's true state."""

    n: int
    code: str
    message: str
    state_n: int
    board: Board | None


class Progress(Struct, omit_defaults=True, gc=False):
    """A seat's event as rivals may know it. Only an open race adds `move` and `board`."""

    seat: int
    n: int
    at_ms: int
    foundation: int
    status: SeatStatus
    move: str | None = None
    board: Board | None = None


class Moved(Struct, tag="moved", gc=False):
    """Other seats' committed events since `state`, each once and in its seat's order."""

    events: list[Progress]


class Error(Struct, tag="error"):
    """A message made no sense or was refused. The socket stays open unless a limit was passed."""

    code: str
    message: str


ServerMessage: TypeAlias = State | RaceChanged | Ack | Rejected | Moved | Error
