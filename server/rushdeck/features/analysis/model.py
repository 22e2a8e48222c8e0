"""Where the seats of a race first played differently."""

from itertools import zip_longest

from rushdeck.protocol import Divergence


class LogComparison:
    """Compares each seat's moves with the first seat's, so that only one log is kept."""

    def __init__(self) -> None:
        self._first: list[str] = []
        self._differences: list[tuple[int, str | None] | None] = []
        """For each seat, the index at which it leaves the first seat's line, and its move there."""

    def add(self, moves: list[str]) -> None:
        if not self._differences:
            self._first = moves
        pairs = enumerate(zip_longest(self._first, moves))
        self._differences.append(
            next(((i, own) for i, (first, own) in pairs if own != first), None)
        )

    def divergence(self) -> Divergence | None:
        index = min((difference[0] for difference in self._differences if difference), default=None)
        if index is None:
            return None
        common = self._first[index] if index < len(self._first) else None
        moves = [d[1] if d and d[0] == index else common for d in self._differences]
        return Divergence(index + 1, moves)
