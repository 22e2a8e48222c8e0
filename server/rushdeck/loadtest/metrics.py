"""A run's counters and latency histograms, and its report."""

from collections import Counter, defaultdict
from math import exp, inf, log

from msgspec import Struct

_BUCKETS_PER_E = 100
_SHORTEST_S = 1e-6


class Latency(Struct):
    p50_ms: float
    p99_ms: float
    max_ms: float
    count: int


class Report(Struct):
    """The results of a run, without its warm-up. `errors` covers the whole run, by kind."""

    players: int
    races: int
    spectators: int
    pace: float | None
    """Moves per second per player, or null for flat out."""
    seconds: float
    moves: int
    moves_per_s: float
    ack: Latency | None
    rival: Latency | None
    errors: dict[str, int]
    generator_cpu: float
    """The share of a core that the generator used. Near 1, the generator is the bottleneck."""


class Histogram:
    """Durations, rounded up by at most 1%, in memory that does not grow with their number."""

    def __init__(self) -> None:
        self._counts: defaultdict[int, int] = defaultdict(int)

    def add(self, seconds: float) -> None:
        self._counts[int(log(seconds / _SHORTEST_S + 1) * _BUCKETS_PER_E)] += 1

    def summary(self) -> Latency | None:
        count = sum(self._counts.values())
        if not count:
            return None
        p50, p99, highest = (self._ms_at(share * count) for share in (0.5, 0.99, 1))
        return Latency(p50, p99, highest, count)

    def _ms_at(self, rank: float) -> float:
        for bucket in sorted(self._counts):
            rank -= self._counts[bucket]
            if rank <= 0:
                break
        return round((exp((bucket + 1) / _BUCKETS_PER_E) - 1) * _SHORTEST_S * 1000, 3)


class Metrics:
    def __init__(self) -> None:
        self.sent = self.acked = self.rejected = self.events_received = 0
        self.errors: Counter[str] = Counter()
        self.ack, self.rival = Histogram(), Histogram()
        self.steady_from = inf
        """Only moves that fall due from this moment on are timed."""

    @property
    def unanswered(self) -> int:
        return self.sent - self.acked - self.rejected
