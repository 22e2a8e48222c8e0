"""The solver, the pool and the bots against their targets: `python -m benchmarks.solver`.

Times are this process's CPU time, on one core. The seeds are `benchmark-0` and up, which no
tuning may use.
"""

import time
from collections.abc import Iterable
from statistics import mean

import click

from rushdeck.bots import STRENGTHS, Bot
from rushdeck.features.races.model import views
from rushdeck.rules import DECK_SIZE, VARIANTS, Position, Variant, deal, parse_move, play
from rushdeck.solver.proving import prove
from rushdeck.solver.solve import solve_within

SOLVE_S = 2.0
MIN_SOLVED = {"double-gold-rush": 0.97, "thieves-rush": 0.40}
MAX_PROVING_S = {"double-gold-rush": 0.05, "thieves-rush": 0.15}
MIN_BOT_WINS = {"double-gold-rush": 0.50, "thieves-rush": 0.03}


def solving(variant: Variant, seeds: list[str]) -> bool:
    results = [_result_in_time(variant, seed) for seed in seeds]
    share, target = results.count("won") / len(seeds), MIN_SOLVED[variant.id]
    click.echo(f"  proved unwinnable: {results.count('unwinnable')}")
    return judge(f"solved within {SOLVE_S:g} s: {share:.0%}", f"{target:.0%}", share >= target)


def proving(variant: Variant, seeds: list[str]) -> bool:
    """Measure CPU per proven deal, including dealing, failed shuffles, checking and grading."""
    began = time.process_time()
    proven = [found for seed in seeds if (found := prove(variant, seed))]
    each_s = (time.process_time() - began) / len(proven) if proven else float("inf")
    target = MAX_PROVING_S[variant.id]
    figure = f"CPU per proven deal: {each_s:.3f} s, keeping {len(proven)} of {len(seeds)}"
    return judge(figure, f"{target} s", each_s <= target)


def bots(variant: Variant, seeds: list[str]) -> bool:
    wins = {}
    for strength in STRENGTHS:
        began = time.process_time()
        placed = [_placed_by_bot(variant, seed, strength) for seed in seeds]
        each_s = (time.process_time() - began) / len(seeds)
        wins[strength] = placed.count(DECK_SIZE) / len(seeds)
        click.echo(f"  {strength} bot: {_record(placed)}, {each_s:.3f} s a game")
    share, target = wins["hard"], MIN_BOT_WINS[variant.id]
    return judge(f"wins by the strongest bot: {share:.0%}", f"{target:.0%}", share >= target)


def difficulty(variant: Variant, seeds: list[str]) -> bool:
    """Each grade's share, and how two players who took no part in the grading fare on it."""
    proven = [found for seed in seeds if (found := prove(variant, seed))]
    for grade in ("easy", "medium", "hard"):
        graded = [found.seed for found in proven if found.difficulty == grade]
        click.echo(f"  {grade} deals: {len(graded)} of {len(proven)}")
        for strength in ("easy", "hard") if graded else ():
            placed = [_placed_by_bot(variant, seed, strength) for seed in graded]
            click.echo(f"    {strength} bot: {_record(placed)}")
    return True


PARTS = {part.__name__: part for part in (solving, proving, bots, difficulty)}


def _result_in_time(variant: Variant, seed: str) -> str:
    deadline = time.process_time() + SOLVE_S
    verdict = solve_within(deal(variant, seed), SOLVE_S, time.process_time)
    return verdict.result if time.process_time() < deadline else "unknown"


def benchmark_seeds(count: int) -> list[str]:
    return [f"benchmark-{number}" for number in range(count)]


def bot_game(variant: Variant, seed: str, strength: str) -> list[Position]:
    bot, game = Bot(variant, strength), [deal(variant, seed)]
    while move := bot.choose(views.board(game[-1])):
        game.append(play(game[-1], parse_move(move)))
    return game


def _placed_by_bot(variant: Variant, seed: str, strength: str) -> int:
    return bot_game(variant, seed, strength)[-1].placed


def _record(placed: list[int]) -> str:
    return f"wins {placed.count(DECK_SIZE) / len(placed):.0%}, places {mean(placed):.0f} cards"


def judge(figure: str, target: str, met: bool) -> bool:
    click.echo(f"  {figure} (target {target}: {'met' if met else 'MISSED'})")
    return met


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--seeds", "count", default=100, type=click.IntRange(min=1), help="How many.")
@click.option("--variant", "only", type=click.Choice(list(VARIANTS)), help="Only this game.")
def main(parts: Iterable[str], count: int, only: str | None) -> None:
    seeds, met = benchmark_seeds(count), []
    for variant in [VARIANTS[only]] if only else VARIANTS.values():
        click.echo(f"{variant.name}, {count} seeds")
        met += [PARTS[part](variant, seeds) for part in parts or ("solving", "proving", "bots")]
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
