"""`rushdeck deal` and `rushdeck solve`: look at a seed's deal, with no server."""

import json
import math
import time

import click

from rushdeck import rules
from rushdeck.cli.terminal import seed_as_typed
from rushdeck.rules import BadSeed, Position, UnknownVariant
from rushdeck.solver.solve import solve_within

MAX_SECONDS = 3600
_STOCK_CARDS_PER_LINE = 16


@click.command(short_help="Print a seed's deal.")
@click.argument("variant")
@click.argument("seed", type=seed_as_typed)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead.")
def deal(variant: str, seed: str, as_json: bool) -> None:
    """Print the layout of a seed's deal, hidden cards too.

    Piles run bottom to top, with face-down cards in brackets. The stock is in drawing order.
    """
    start = _dealt(variant, seed)
    commitment = rules.commitment(start.variant, seed)
    if as_json:
        layout = {
            "variant": start.variant.id,
            "seed": seed,
            "deal_version": rules.DEAL_VERSION,
            "commitment": commitment,
            "tableau": [pile._asdict() for pile in start.tableau],
            "stock": start.stock,
        }
        click.echo(json.dumps(layout))
        return
    click.echo(f"{start.variant.name}, seed {seed}\nCommitment {commitment}\n")
    for number, (down, up) in enumerate(start.tableau):
        hidden = f"[{' '.join(down)}] " if down else ""
        click.echo(f"t{number:<5}{hidden}{' '.join(up)}")
    click.echo()
    for first in range(0, len(start.stock), _STOCK_CARDS_PER_LINE):
        cards = start.stock[first : first + _STOCK_CARDS_PER_LINE]
        click.echo(f"{'' if first else 'stock':<6}{' '.join(cards)}")


@click.command(short_help="Search a seed's deal for a win.")
@click.argument("variant")
@click.argument("seed", type=seed_as_typed)
@click.option(
    "--seconds",
    default=2.0,
    type=click.FloatRange(0, MAX_SECONDS, min_open=True),
    help="How long to search.",
)
def solve(variant: str, seed: str, seconds: float) -> None:
    """Search a seed's deal for a win, seeing every card. Prints JSON {result, moves}.

    The result is won, with the moves; unwinnable, if every line was ruled out; or unknown.
    """
    if math.isnan(seconds):
        raise click.BadParameter("It must be a number.", param_hint="'--seconds'")
    verdict = solve_within(_dealt(variant, seed), seconds, time.monotonic)
    moves = [move.text for move in verdict.moves]
    click.echo(json.dumps({"result": verdict.result, "moves": moves}))


def _dealt(variant: str, seed: str) -> Position:
    try:
        return rules.deal(rules.find_variant(variant), rules.check_seed(seed))
    except UnknownVariant as error:
        raise click.BadParameter(str(error), param_hint="VARIANT") from None
    except BadSeed as error:
        raise click.BadParameter(str(error), param_hint="SEED") from None
