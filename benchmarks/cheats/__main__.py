"""How well the evidence tells cheats from honest players: `python -m benchmarks.cheats`.

Every player is simulated. Their games are stored in a real database, and judged by the server's
own examiner. It exits 1 if a target is missed.
"""

import asyncio
from collections import Counter
from contextlib import aclosing
from datetime import date, timedelta
from itertools import count, cycle
from random import Random
from tempfile import TemporaryDirectory

import click

from benchmarks.cheats.judging import InlineWorker, Outcome, judge_day
from benchmarks.cheats.players import CHEATS, HONEST, Field
from benchmarks.solver import judge
from rushdeck.features.deals.model import Deal
from rushdeck.features.fairplay.service import Examiner
from rushdeck.infra.db.connect import open_database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.rules import VARIANTS, deal
from rushdeck.solver.proving import first_proven

MIN_CAUGHT = 0.95
MAX_ACCUSED = 0.01
FIRST_DAY = date(2026, 1, 1)


async def simulate(seed: str, deals: int, scale: float) -> list[Outcome]:
    outcomes, clock = list[Outcome](), Clock()
    with TemporaryDirectory() as folder:
        db = await open_database(f"sqlite:///{folder}/cheats.db", timeout_s=None)
        async with aclosing(db):
            examiner = Examiner(db, clock, Scheduler(clock), InlineWorker())
            for number, variant in zip(range(deals), cycle(VARIANTS.values())):
                proven = first_proven(variant, (f"{seed} {number} {each}" for each in count()))
                assert proven is not None
                field = Field(deal(variant, proven.seed), proven.solution, Random(proven.seed))
                daily = Deal(proven.seed, " ".join(map(str, proven.solution)), proven.difficulty)
                day, attempts = FIRST_DAY + timedelta(number), field.attempts(scale)
                outcomes += await judge_day(db, examiner, variant.id, day, daily, attempts)
    return outcomes


def report(outcomes: list[Outcome]) -> bool:
    click.echo(f"{'':40} games  to a moderator  flagged  signals")
    for kind in (*CHEATS, *HONEST):
        theirs = [outcome for outcome in outcomes if outcome.kind == kind]
        shown, flagged = sum(bool(o.codes) for o in theirs), sum(o.flagged for o in theirs)
        codes = Counter(code for outcome in theirs for code in outcome.codes).most_common()
        signals = ", ".join(f"{code} {times}" for code, times in codes)
        click.echo(f"{kind:40} {len(theirs):5} {shown:15} {flagged:8}  {signals}")

    # Cheats who copy one line resemble each other, so each must be caught for its own reason.
    caught = [
        [code in o.codes for o in outcomes if o.kind == kind] for kind, code in CHEATS.items()
    ]
    worst = min(sum(each) / len(each) for each in caught)
    honest = [outcome for outcome in outcomes if outcome.kind in HONEST]
    accused = sum(bool(outcome.codes) for outcome in honest) / len(honest)
    flagged = sum(outcome.flagged for outcome in honest)
    met = (
        judge(f"least caught cheat: {worst:.1%}", f"{MIN_CAUGHT:.0%}", worst >= MIN_CAUGHT),
        judge(
            f"honest, to a moderator: {accused:.2%}", f"{MAX_ACCUSED:.0%}", accused <= MAX_ACCUSED
        ),
        judge(f"honest, flagged: {flagged} of {len(honest)}", "0", not flagged),
    )
    return all(met)


@click.command(help=__doc__)
@click.option("--seed", default="reported", help="That of the figures. Tune with any other.")
@click.option("--deals", default=10, type=click.IntRange(min=1), help="Of each game in turn.")
@click.option("--quick", is_flag=True, help="A tenth of each field, to check that it works.")
def main(seed: str, deals: int, quick: bool) -> None:
    raise SystemExit(0 if report(asyncio.run(simulate(seed, deals, 0.1 if quick else 1))) else 1)


if __name__ == "__main__":
    main()
