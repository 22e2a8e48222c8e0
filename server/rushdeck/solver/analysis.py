"""Where a game was lost: the last of its positions from which a win can be found.

A win from one position is a win from every earlier one, so the search bisects the game.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rushdeck.rules import Move, MoveKind, Position, play
from rushdeck.solver.lines import check_win
from rushdeck.solver.solve import solve, widening

_QUICK_SHARE, _LAST_POSITION_SHARE, _THOROUGH_SHARE = 1 / 24, 1 / 8, 1 / 3
"""The share of the budget that one search of each kind may use."""


class Finding(NamedTuple):
    """Numbers count the moves played, undos too, so 0 is the deal."""

    verdict: Literal["won", "still_winnable", "no_win_found", "proved_lost"]
    last_winnable_n: int | None
    line: list[Move] | None
    proved_lost_n: int | None


class _Step(NamedTuple):
    """A position that was not undone, the move to it, and the first and last `n` it was seen at."""

    position: Position
    move: Move | None
    first_n: int
    last_n: int


def analyse(
    start: Position, moves: Sequence[Move], known_win: Sequence[Move] | None, max_positions: int
) -> Finding:
    """Find where a game was lost. `known_win` is a winning line from `start`, if one is known.

    The budget is in positions and not in time, so the finding is repeatable.
    """
    steps = _kept_steps(start, moves)
    if steps[-1].position.is_won:
        return Finding("won", len(moves), [], None)
    search = _Bisection(steps, max_positions)
    if known_win:
        search.note_win(0, list(known_win))
    search.run()

    won, lost = search.won, search.lost
    lost_n = steps[lost].first_n if lost < len(steps) else None
    if search.line is not None:
        check_win(steps[won].position, search.line)
    if won == len(steps) - 1:
        return Finding("still_winnable", len(moves), search.line, None)
    won_n = steps[won].last_n if won >= 0 else None
    return Finding("proved_lost" if lost == won + 1 else "no_win_found", won_n, search.line, lost_n)


def _kept_steps(start: Position, moves: Sequence[Move]) -> list[_Step]:
    """The game without the moves that were taken back."""
    steps = [_Step(start, None, 0, 0)]
    for n, move in enumerate(moves, 1):
        if move.kind is MoveKind.UNDO:
            steps.pop()
            steps[-1] = steps[-1]._replace(last_n=n)
        else:
            steps.append(_Step(play(steps[-1].position, move), move, n, n))
    return steps


class _Bisection:
    def __init__(self, steps: list[_Step], max_positions: int) -> None:
        self._steps = steps
        self._budget = self._left = max_positions
        self.won = -1
        """The last step with a known win, which is `line`."""
        self.line: list[Move] | None = None
        self.lost = len(steps)
        """The first step that is proved lost."""

    def run(self) -> None:
        self._solve_step(len(self._steps) - 1, _LAST_POSITION_SHARE)
        self._find_last_win()
        self._find_first_proof()

    def _find_last_win(self) -> None:
        while True:
            unsolved = min(self.lost, len(self._steps) - 1)
            while unsolved - self.won > 1 and self._left > 0:
                middle = (self.won + unsolved) // 2
                if not self._solve_step(middle, _QUICK_SHARE):
                    unsolved = middle
            # A quick search can miss a win, so search thoroughly before blaming a move.
            blamed = self.won + 1
            if (
                blamed == self.lost
                or self._left <= 0
                or not self._solve_step(blamed, _THOROUGH_SHARE)
            ):
                return

    def _find_first_proof(self) -> None:
        """Bisect the undecided steps for the earliest one that can be proved lost."""
        unproved = self.won + 1
        while unproved + 1 < self.lost < len(self._steps) and self._left > 0:
            middle = (unproved + self.lost) // 2
            self._solve_step(middle, _QUICK_SHARE)
            if middle < self.lost:
                unproved = max(middle, self.won)

    def note_win(self, index: int, line: list[Move]) -> None:
        """Record a win from step `index`, and advance it past the moves that the player matched."""
        followed = 0
        for step, move in zip(self._steps[index + 1 :], line, strict=False):
            if step.move != move:
                break
            followed += 1
        self.won, self.line = index + followed, line[followed:]

    def _solve_step(self, index: int, share: float) -> bool:
        most = min(share * self._budget, self._left)
        verdict = solve(self._steps[index].position, widening(), max_positions=most)
        self._left -= verdict.positions
        if verdict.result == "won":
            self.note_win(index, verdict.moves)
        elif verdict.result == "unwinnable":
            self.lost = min(self.lost, index)
        return verdict.result == "won"
