"""Where a finished game was lost."""

from typing import Literal

from msgspec import Struct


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
