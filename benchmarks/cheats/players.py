"""The field of one daily challenge: honest players, and cheats who hide all but one thing."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import NamedTuple

from benchmarks.cheats import lines, timing
from benchmarks.cheats.timing import Connection, Hand
from rushdeck.features.fairplay.model.findings import Code
from rushdeck.features.fairplay.model.links import Origin
from rushdeck.features.fairplay.model.pace import FASTEST_CARD_MOVE_MS
from rushdeck.rules import Move, Position

MINUTE_MS = 60_000
LAST_START_MS = 20 * 60 * MINUTE_MS

CHEATS = {
    "A script at full speed": Code.PACE,
    "A script at an even pace": Code.EVEN_PACE,
    "A script that waits, then sends it all": Code.QUICK_REACTIONS,
    "A hand that knows the next card": Code.QUICK_REACTIONS,
    "The solver's line": Code.SOLVER_LINE,
    "An earlier attempt's line": Code.COPIED_LINE,
    "A scout in the same browser": Code.SAME_BROWSER,
    "A scout on the same network": Code.SAME_NETWORK,
}
"""With the signal that should catch each."""
HONEST = {
    "Ordinary": 20,
    "Beginners": 20,
    "Very fast": 20,
    "A classroom": 30,
    "Families on one network": 10,
    "Moves in bunches": 20,
    "Finish for me": 10,
}
"""How many of each play a deal."""
CHEATS_PER_DEAL = 30
ACCOMPLICE = "A second name"


class Attempt(NamedTuple):
    kind: str
    origin: Origin
    begun_ms: int
    """Since midnight."""
    moves: list[tuple[Move, int]]


class Field:
    def __init__(self, start: Position, solution: list[Move], random: Random) -> None:
        self._start, self._solution, self._random = start, solution, random
        self._good_lines = [lines.good_line(start, random) for _ in range(3)]
        """For the cheats whose line does not matter. Finding one takes most of the time."""

    def attempts(self, scale: float) -> list[Attempt]:
        found = [
            attempt
            for kind, count in HONEST.items()
            for attempt in self._honest(kind, max(1, round(count * scale)))
        ]
        for kind in CHEATS:
            for _ in range(max(1, round(CHEATS_PER_DEAL * scale))):
                found += self._cheat(kind)
        return sorted(found, key=lambda attempt: attempt.begun_ms)

    def _honest(self, kind: str, count: int) -> Iterator[Attempt]:
        start, random = self._start, self._random
        shared, lesson_ms = self._origin(), self._some_time()
        for number in range(count):
            origin, begun_ms = self._origin(), self._some_time()
            hand, connection = timing.ordinary_hand(random), timing.good_connection(random)
            play: Callable[[Position, Random], list[Move]] = lines.own_line
            match kind:
                case "Beginners":
                    play = lines.beginners_line
                case "Very fast":
                    play, hand = partial(lines.own_line, strong=True), timing.fast_hand(random)
                case "A classroom":  # One pupil in ten only taps through the stock.
                    origin = origin._replace(address=shared.address)
                    begun_ms = lesson_ms + random.randrange(5 * MINUTE_MS)
                    play = lines.scouts_line if number % 10 == 9 else play
                case "Families on one network":
                    shared = shared if number % 3 else origin
                    origin = origin._replace(address=shared.address)
                case "Moves in bunches":
                    hand = random.choice((hand, timing.fast_hand(random)))
                    connection = timing.bad_connection(random)
                case "Finish for me":
                    play, hand = lines.good_line, hand._replace(uses_finish=True)
            moves = self._by_hand(play(start, random), hand, connection)
            yield Attempt(kind, origin, begun_ms, moves)

    def _cheat(self, kind: str) -> Iterator[Attempt]:
        start, random = self._start, self._random
        origin, begun_ms = self._origin(), self._some_time()
        earlier_ms = begun_ms - random.randrange(30 * MINUTE_MS, 60 * MINUTE_MS)
        if kind == "The solver's line":
            source = self._solution
        elif kind == "An earlier attempt's line":
            source = lines.good_line(start, random, tries=40)
            yield Attempt(ACCOMPLICE, self._origin(), earlier_ms, self._by_hand(source))
        else:
            source = random.choice(self._good_lines)
        line = lines.disguised(start, source, random)
        match kind:
            case "A script at full speed":
                moves = timing.by_script(line, random.uniform(10, 150), 0.5, random)
            case "A script at an even pace":
                pause_ms, jitter = random.uniform(350, 2000), random.uniform(0, 0.4)
                moves = timing.by_script(line, pause_ms, jitter, random)
            case "A script that waits, then sends it all":
                wait_ms = len(line) * FASTEST_CARD_MOVE_MS
                moves = timing.by_script(line, random.uniform(0, 50), 0.5, random, wait_ms)
            case "A hand that knows the next card":
                hand = timing.ordinary_hand(random)._replace(foresees=random.uniform(0.5, 1))
                moves = self._by_hand(line, hand)
            case "The solver's line" | "An earlier attempt's line":
                moves = self._by_hand(line)
            case _:
                is_same_browser = kind == "A scout in the same browser"
                changed = {"address" if is_same_browser else "device": self._origin().address}
                scouting = self._by_hand(lines.scouts_line(start, random))
                yield Attempt(ACCOMPLICE, origin._replace(**changed), earlier_ms, scouting)
                moves = self._by_hand(line)
        yield Attempt(kind, origin, begun_ms, moves)

    def _by_hand(
        self, line: list[Move], hand: Hand | None = None, connection: Connection | None = None
    ) -> list[tuple[Move, int]]:
        random = self._random
        hand = hand or timing.ordinary_hand(random)
        connection = connection or timing.good_connection(random)
        return timing.by_hand(self._start, line, hand, connection, random)

    def _origin(self) -> Origin:
        return Origin(self._random.randbytes(8).hex(), self._random.randbytes(8).hex())

    def _some_time(self) -> int:
        return self._random.randrange(60 * MINUTE_MS, LAST_START_MS)
