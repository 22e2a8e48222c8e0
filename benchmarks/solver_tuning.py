"""Fit the solver's weights further: `python -m benchmarks.solver_tuning VARIANT`.

Each round plays one new deal twice, with every weight nudged one way and then the other, and
moves the weights a little towards the better result (simultaneous perturbation). A round says
almost nothing, so allow some tens of thousands. Prints a column for solver/weights.py.
"""

import time
from math import log, sqrt
from random import Random

import click

from rushdeck.rules import DECK_SIZE, VARIANTS, Position, deal
from rushdeck.solver.blind import BlindPlayer
from rushdeck.solver.solve import solve, widening
from rushdeck.solver.weights import Weights, blind_weights, solving_weights

MAX_POSITIONS = 5000
BLIND_WIDTH = 12
NUDGE = 0.25
"""As a share of a weight's size, which has a floor so that a weight near zero can still move."""
MIN_SIZE = 0.5
LEARNING_RATE = 0.01


def solving_reward(start: Position, weights: Weights) -> float:
    verdict = solve(start, widening(), max_positions=MAX_POSITIONS, weights=weights)
    return 1 + 0.4 * log(MAX_POSITIONS / verdict.positions) if verdict.result == "won" else 0


def blind_reward(start: Position, weights: Weights) -> float:
    end = BlindPlayer(start.variant, BLIND_WIDTH, weights).play_out(start)
    return end.placed / DECK_SIZE + 0.3 * end.is_won


def moved(weights: Weights, nudges: list[float], by: float) -> Weights:
    return Weights(*(weight + by * nudge for weight, nudge in zip(weights, nudges, strict=True)))


@click.command(help=__doc__)
@click.argument("variant_id", metavar="VARIANT", type=click.Choice(list(VARIANTS)))
@click.option("--blind", is_flag=True, help="Fit the weights that the bots play by.")
@click.option("--minutes", default=60.0, type=click.FloatRange(0, min_open=True))
def main(variant_id: str, blind: bool, minutes: float) -> None:
    variant, random = VARIANTS[variant_id], Random()
    reward = blind_reward if blind else solving_reward
    weights = blind_weights(variant) if blind else solving_weights(variant)
    sizes = [NUDGE * max(abs(weight), MIN_SIZE) for weight in weights]
    began, rounds, squares = time.process_time(), 0, 1e-4
    while (done := (time.process_time() - began) / (60 * minutes)) < 1:
        start = deal(variant, f"tuning-{random.getrandbits(64)}")
        nudges = [random.gauss(0, size) for size in sizes]
        gain = reward(start, moved(weights, nudges, 1)) - reward(start, moved(weights, nudges, -1))
        rounds, squares = rounds + 1, squares + gain * gain
        weights = moved(weights, nudges, LEARNING_RATE * (1 - done) * gain / sqrt(squares / rounds))
    click.echo(f"After {rounds:,} rounds:")
    for name, weight in weights._asdict().items():
        click.echo(f"{name:<24}{weight:7.2f}")


if __name__ == "__main__":
    main()
