"""Results as Markdown tables, which read as well in a terminal as in the docs."""

from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.results import Result, Results
from benchmarks.servers import DATABASES, TITLES, WITH_PEERS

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
    "enter_us": "Enter µs",
    "end_us": "End µs",
    "deferred_us": "Later µs",
    "first_page_us": "First page µs",
    "replay_us": "Replay µs",
    "replay_again_us": "Again µs",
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
    bounds: tuple[float, float]
    """For SQLite and for PostgreSQL."""
    peer: str | None = None
    """A figure in × is divided by this server's. Any other has that server's taken off."""
    at_least: bool = False

    def value(self, result: Result, server: str) -> float | None:
        own, peer = result.median(server, self.figure), self._peer_of(server)
        if own is None or peer is None:
            return own
        if not (theirs := result.median(peer, self.figure)):
            return None
        return own / theirs if self.unit == "×" else own - theirs

    def verdict(self, result: Result, server: str) -> str:
        value, peer = self.value(result, server), self._peer_of(server)
        if value is None:
            return "not run"
        text = f"{value:.2f} {self.unit}" if self.unit == "×" else f"{number(value)} {self.unit}"
        if result.errors(server) or (peer and result.errors(peer)):
            return f"{text} (**errors**)"
        if result.quick:
            return f"{text} (quick run)"
        bound = self.bounds[DATABASES.index(server)]
        is_met = value >= bound if self.at_least else value <= bound
        return text if is_met else f"{text} (**missed**)"

    @property
    def goal(self) -> str:
        bounds = ", ".join(f"{bound:g}" for bound in dict.fromkeys(self.bounds))
        return f"{'≥' if self.at_least else '≤'} {bounds} {self.unit}"

    def _peer_of(self, server: str) -> str | None:
        return f"{server}-release" if self.peer == "release" else self.peer


TARGETS = (
    Target(
        "Paced: CPU a move, against the relay", "paced", "cpu_us_per_move", "×", (1.5, 1.9), "relay"
    ),
    Target("Paced: ack p50, beyond the relay's", "paced", "ack_p50_ms", "ms", (5, 9), "relay"),
    Target(
        "Paced: rivals' p50, beyond the relay's", "paced", "rival_p50_ms", "ms", (20, 25), "relay"
    ),
    Target(
        "Flat out, against boardgame.io", "flat-out", "moves_per_s", "×", (3, 3), "boardgame", True
    ),
    Target(
        "Flat out, against Colyseus", "flat-out", "moves_per_s", "×", (0.8, 0.55), "colyseus", True
    ),
    Target("4,000 players: ack p99", "crowd", "ack_p99_ms", "ms", (50, 50)),
    Target("10,000 idle sockets: memory each", "idle", "kib_per_socket", "KiB", (50, 50)),
    Target("1,000 spectators: events' p99", "audience", "rival_p99_ms", "ms", (250, 250)),
    Target("All playing after a restart", "restart", "all_playing_s", "s", (10, 10)),
    Target("The same, against the release", "restart", "all_playing_s", "×", (0.5, 0.5), "release"),
    Target(
        "Entering and ending a daily, against the release",
        "daily",
        "enter_and_end_us",
        "×",
        (0.5, 0.6),
        "release",
    ),
    Target(
        "Its first page, against the release", "daily", "first_page_us", "×", (0.2, 0.2), "release"
    ),
    Target(
        "A replay again, against the release",
        "daily",
        "replay_again_us",
        "×",
        (0.2, 0.2),
        "release",
    ),
    Target("Ten times the stored games: a move", "history", "move_growth", "×", (1.2, 1.2)),
    Target("Ten times the stored games: a replay", "history", "replay_growth", "×", (1.2, 1.2)),
    Target("Ten times the stored games: a profile", "history", "profile_growth", "×", (1.2, 1.2)),
)
_HEADLINE = (
    ("CPU µs a move", "paced", "cpu_us_per_move"),
    ("Ack p50 ms", "paced", "ack_p50_ms"),
    ("Ack p99 ms", "paced", "ack_p99_ms"),
    ("Most players", "capacity", "capacity"),
)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.1f}"


def targets_table(results: Results) -> str:
    rows = [
        [
            target.title,
            target.goal,
            *(target.verdict(results[target.scenario], server) for server in DATABASES),
        ]
        for target in TARGETS
        if target.scenario in results
    ]
    return _markdown(["Measure", "Target", "SQLite", "PostgreSQL"], rows)


def headline_table(results: Results) -> str:
    columns = [column for column in _HEADLINE if column[1] in results]
    rows = [
        [TITLES[server], *(_cell(results[name], server, figure) for _, name, figure in columns)]
        for server in WITH_PEERS
    ]
    return _markdown(["Server", *(heading for heading, _, _ in columns)], rows)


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
