"""Results as Markdown tables, which read as well in a terminal as in the docs."""

from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.results import Result, Results
from benchmarks.servers import DATABASES, TITLES

_LOAD = {
    "moves_per_s": "Moves/s",
    "cpu_us_per_move": "CPU µs a move",
    "ack_p50_ms": "Ack p50 ms",
    "ack_p99_ms": "Ack p99 ms",
    "rival_p50_ms": "Rival p50 ms",
    "rival_p99_ms": "Rival p99 ms",
    "server_cpu": "Server's core",
    "generator_cpu": "Load's core",
}
HEADINGS = {
    "capacity": "Players",
    **_LOAD,
    "kib_per_socket": "KiB a socket",
    "server_up_s": "Server up, s",
    "all_playing_s": "All playing, s",
    "retries": "Retries",
    "move_us_small": "Move µs, 1×",
    "move_us_large": "Move µs, 10×",
    "replay_us_small": "Replay µs, 1×",
    "replay_us_large": "Replay µs, 10×",
    "profile_us_small": "Profile µs, 1×",
    "profile_us_large": "Profile µs, 10×",
    "cpu_ms_per_deal": "CPU ms a proven deal",
}


class Target(NamedTuple):
    title: str
    scenario: str
    figure: str
    unit: str
    bound: float
    at_least: bool = False
    peer: str | None = None
    """The server whose figure this is divided by."""

    def value(self, result: Result, server: str) -> float | None:
        own = result.median(server, self.figure)
        divisor = result.median(self.peer, self.figure) if self.peer else 1
        return own / divisor if own is not None and divisor else None

    def verdict(self, result: Result, server: str) -> str:
        value = self.value(result, server)
        if value is None:
            return "not run"
        text = f"{value:.2f} {self.unit}" if self.unit == "×" else f"{number(value)} {self.unit}"
        if result.errors(server) or (self.peer and result.errors(self.peer)):
            return f"{text} (**errors**)"
        if result.quick:
            return f"{text} (quick run)"
        is_met = value >= self.bound if self.at_least else value <= self.bound
        return text if is_met else f"{text} (**missed**)"


TARGETS = (
    Target(
        "CPU a move, paced, against the relay", "paced", "cpu_us_per_move", "×", 1.5, peer="relay"
    ),
    Target(
        "Moves a second, flat out, against boardgame.io",
        *("flat-out", "moves_per_s", "×", 3),
        at_least=True,
        peer="boardgame",
    ),
    Target("4,000 players at 2,000 moves a second: ack p99", "crowd", "ack_p99_ms", "ms", 50),
    Target("10,000 seated, idle sockets: memory each", "idle", "kib_per_socket", "KiB", 50),
    Target("100 seats and 1,000 spectators: events' p99", "audience", "rival_p99_ms", "ms", 250),
    Target(
        "2,000 players, 200 moves in: playing after a restart", "restart", "all_playing_s", "s", 10
    ),
    Target("Ten times the stored games: cost of a move", "history", "move_growth", "×", 1.2),
    Target("Ten times the stored games: cost of a replay", "history", "replay_growth", "×", 1.2),
    Target("Ten times the stored games: cost of a profile", "history", "profile_growth", "×", 1.2),
)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.1f}"


def targets_table(results: Results) -> str:
    rows = [
        [
            target.title,
            f"{'≥' if target.at_least else '≤'} {target.bound:g} {target.unit}",
            *(target.verdict(results[target.scenario], server) for server in DATABASES),
        ]
        for target in TARGETS
        if target.scenario in results
    ]
    return _markdown(["Measure", "Target", "SQLite", "PostgreSQL"], rows)


def scenario_table(result: Result) -> str:
    """The median of each figure over the rounds."""
    figures = [f for f in HEADINGS if any(result.values(server, f) for server in result.rounds)]
    rows = [
        [TITLES[server], *(_cell(result, server, f) for f in figures), f"{result.errors(server):,}"]
        for server in result.rounds
    ]
    return _markdown(["Server", *(HEADINGS[figure] for figure in figures), "Errors"], rows)


def _cell(result: Result, server: str, figure: str) -> str:
    value = result.median(server, figure)
    if value is None:
        return ""
    if figure == "retries":
        return f"{value:,.0f}"
    return f"{value:.0%}" if figure.endswith("_cpu") else number(value)


def _markdown(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        rest = map(str.rjust, cells[1:], widths[1:])
        return f"| {' | '.join([cells[0].ljust(widths[0]), *rest])} |"

    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    return "\n".join(map(line, [headings, rule, *rows]))
