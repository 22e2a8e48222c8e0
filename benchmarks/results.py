"""The JSON file of results: every round of every scenario, with where and when it was run."""

import os
import platform
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

import msgspec

from benchmarks.loads import Figures
from benchmarks.processes import CannotMeasure
from benchmarks.servers import node_version


class Result(msgspec.Struct):
    """One run of one scenario. Servers are compared only within it."""

    setting: dict[str, str]
    quick: bool
    rounds: dict[str, list[Figures]]
    """By server."""

    def values(self, server: str, figure: str) -> list[float]:
        return [figures[figure] for figures in self.rounds.get(server, []) if figure in figures]

    def median(self, server: str, figure: str) -> float | None:
        values = self.values(server, figure)
        return median(values) if values else None

    def errors(self, server: str) -> int:
        return int(sum(self.values(server, "errors")))


Results = dict[str, Result]


def read_results(path: Path) -> Results:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Results)
    except (OSError, msgspec.DecodeError) as error:
        raise CannotMeasure(f"Cannot read results from {path}: {error}") from None


def write_results(path: Path, results: Results) -> None:
    try:
        path.write_bytes(msgspec.json.format(msgspec.json.encode(results)) + b"\n")
    except OSError as error:
        raise CannotMeasure(f"Cannot write results to {path}: {error}") from None


def current_setting() -> dict[str, str]:
    return {
        "date": datetime.now(UTC).date().isoformat(),
        "commit": _commit(),
        "processor": _processor(),
        "cores": str(os.cpu_count()),
        "python": platform.python_version(),
        "node": node_version(),
    }


def _commit() -> str:
    command = ["git", "-C", str(Path(__file__).parent), "describe", "--always", "--dirty"]
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()
    except FileNotFoundError:
        return ""


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    for line in cpuinfo.read_text().splitlines() if cpuinfo.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
