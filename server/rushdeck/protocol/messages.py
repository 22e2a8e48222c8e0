"""What crosses a race's WebSocket: one JSON object a text frame, told apart by `type`."""

from datetime import datetime
from typing import TypeAlias

from msgspec import Struct

from rushdeck.protocol.board import Board
from rushdeck.protocol.errors import AnyErrorCode
from rushdeck.protocol.fields import MoveNumber, MoveText, SeatStatus
from rushdeck.protocol.races import Race


class Hello(Struct, tag="hello"):
    """The first message. No token, or no seat, makes a spectator. Sent again, it gets a `state`."""

    token: str | None = None
    """The player's token. Leave it out to watch."""


class Ready(Struct, tag="ready"):
    """Mark the seat ready."""


class Resign(Struct, tag="resign"):
    """End the seat's game, keeping the cards placed."""


class MakeMove(Struct, tag="move", gc=False):
    """Make a move. There is no need to wait for its `ack` before sending the next."""

    n: MoveNumber
    move: MoveText
    """The move, in the notation of a board's `legal`, or `u` to undo."""


ClientMessage: TypeAlias = Hello | Ready | Resign | MakeMove


class SeatBoard(Struct):
    seat: int
    """The seat's number, from 0."""
    n: int
    """The number of events in the seat's log."""
    board: Board
    """The position after them."""


class State(Struct, tag="state"):
    """All that a client needs to resume. It answers `hello`, and comes again at the start."""

    race: Race
    """The race as it stands."""
    seat: int | None
    """Your seat, or null for a spectator."""
    n: int
    """The number of events in your log. Your next move is `n` + 1."""
    board: Board | None
    """Your position. Null before the start, and for a spectator."""
    now: datetime
    """The server's time."""
    boards: list[SeatBoard] | None = None
    """Every seat's position, in an open race that has started."""


class RaceChanged(Struct, tag="race"):
    """The seating, the host or who is connected changed, the countdown began, or a game ended."""

    race: Race
    """The whole race, after the change."""


class Ack(Struct, tag="ack", gc=False):
    """The move was legal and is committed to the database."""

    n: int
    """The move's number in the seat's log."""
    move: str
    """The move, as it was stored."""
    at_ms: int
    """When it happened, in milliseconds from the race's start."""
    status: SeatStatus
    """The seat's status after the move."""
    board: Board
    """The position after the move."""


class Rejected(Struct, tag="rejected"):
    """Nothing changed and play goes on."""

    n: int
    """The number under which the move was sent."""
    code: AnyErrorCode
    message: str
    """The cause in a player's words. It may change."""
    state_n: int
    """The number of events that the seat's log really has."""
    board: Board | None
    """The position after those. Null before the start."""


class Progress(Struct, omit_defaults=True, gc=False):
    """A seat's event as rivals may know it."""

    seat: int
    """The seat's number, from 0."""
    n: int
    """The event's number in the seat's log."""
    at_ms: int
    """When it happened, in milliseconds from the race's start."""
    foundation: int
    """The number of cards placed, of 104."""
    status: SeatStatus
    """The seat's status after the event."""
    move: str | None = None
    """The move. Only in an open race, or for a read-only token's own seat."""
    board: Board | None = None
    """The position after it, whenever there is a `move`."""


class Moved(Struct, tag="moved", gc=False):
    """Other seats' committed events since `state`, each once and in its seat's order."""

    events: list[Progress]
    """The events that are new."""


class Error(Struct, tag="error"):
    """A message made no sense or was refused. The socket stays open unless a limit was passed."""

    code: AnyErrorCode
    message: str
    """The cause in a player's words. It may change."""


ServerMessage: TypeAlias = State | RaceChanged | Ack | Rejected | Moved | Error
