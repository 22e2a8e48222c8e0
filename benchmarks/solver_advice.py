"""What `stuck` and `finish` add to a move: `python -m benchmarks.solver_advice`.

They are timed together, in CPU time, on every position of the test vectors' games, which end in
long spells of aimless moves, and of bots' games, which are more like people's.
"""

import time
from collections.abc import Iterator

import click

from benchmarks.solver import benchmark_seeds, bot_game, judge
from rushdeck.rules import VARIANTS, Position, Variant, deal, parse_move, play
from rushdeck.solver.advice import finishing_moves, is_stuck
from tests.support.vectors import games

MAX_MEAN_US = 10
MAX_WORST_US = 1000
TRIES = 3
"""A position's cost is the lowest of this many readings, since any one may be interrupted."""


def vector_positions(variant: Variant) -> Iterator[Position]:
    for game in games(variant.id):
        position = deal(variant, game["seed"])
        for step in game["steps"]:
            position = play(position, parse_move(step["move"]))
            yield position


def bot_positions(variant: Variant, seeds: list[str]) -> Iterator[Position]:
    for seed in seeds:
        for strength in ("easy", "medium"):
            yield from bot_game(variant, seed, strength)


def cost_us(position: Position) -> float:
    began = time.thread_time_ns()
    is_stuck(position)
    finishing_moves(position)
    return (time.thread_time_ns() - began) / 1000


def measure(title: str, positions: list[Position]) -> bool:
    costs = [min(cost_us(position) for _ in range(TRIES)) for position in positions]
    mean_us, worst_us = sum(costs) / len(costs), max(costs)
    click.echo(f"{title}, {len(costs):,} positions")
    mean_met = judge(f"mean: {mean_us:.1f} µs", f"{MAX_MEAN_US} µs", mean_us <= MAX_MEAN_US)
    worst_met = judge(f"worst: {worst_us:.0f} µs", f"{MAX_WORST_US} µs", worst_us <= MAX_WORST_US)
    return mean_met and worst_met


@click.command(help=__doc__)
@click.option("--seeds", "count", default=50, type=click.IntRange(min=1), help="For the bots.")
def main(count: int) -> None:
    met = []
    for variant in VARIANTS.values():
        played = list(bot_positions(variant, benchmark_seeds(count)))
        met.append(measure(f"{variant.name}, vectors", list(vector_positions(variant))))
        met.append(measure(f"{variant.name}, bots", played))
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
