"""What the server makes of a finished game: where it was lost, and signs of cheating."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from rushdeck.protocol.players import Player


class SeatAnalysis(Struct):
    """What the solver, which sees every card, makes of one seat's game.

    `last_winnable_n` is the last event after which it found a win (0 is the deal, null is never),
    and `line` is that win. `verdict` is about the position one move later: `proved_lost` if every
    line from it was ruled out, `no_win_found` if the search gave up. It is `won` for a seat that
    won, and `still_winnable` for one that resigned or ran out of time with a win in hand.
    `proved_lost_n` is the earliest event after which every line was ruled out, if there is one.
    The solver does not use undo.
    """

    seat: int
    verdict: Literal["won", "still_winnable", "no_win_found", "proved_lost"]
    last_winnable_n: int | None
    line: list[str] | None
    proved_lost_n: int | None = None


class Divergence(Struct):
    """The first event at which the seats' play differed, and each seat's move there."""

    n: int
    moves: list[str | None]


class Analysis(Struct):
    """While `status` is `pending`, `seats` is empty: ask again in a second."""

    status: Literal["pending", "done"]
    seats: list[SeatAnalysis]
    divergence: Divergence | None


class OtherGame(Struct):
    race_id: str
    seat: int
    player: Player


class Signal(Struct):
    """One sign of cheating. More values of `code` may come, so show its `message`.

    `moves` has the `n` of up to 200 moves that show it, and is empty while the deal is sealed.
    `other` is the earlier attempt that it speaks of, if any.
    """

    code: str
    message: str
    moves: list[int] = []
    other: OtherGame | None = None


class Evidence(Struct, kw_only=True):
    """A ranked result that a person should look at. It is no verdict."""

    race_id: str
    seat: int
    player: Player
    signals: list[Signal]
    variant: str
    round: int | None = None
    foundation: int
    time_ms: int
    ended_at: datetime
    sealed: bool = False
    struck: bool = False
    reviewed: bool = False


class EvidencePage(Struct):
    """The latest game first."""

    entries: list[Evidence]
    next: str | None
