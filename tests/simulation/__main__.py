"""What `scripts/simulate` runs."""

import gc
import sys
import time
from collections import Counter

import click

from tests.simulation.run import simulate


@click.command()
@click.option("--first", default=0, show_default=True, help="The first seed.")
@click.option("--count", default=10_000, show_default=True, type=click.IntRange(min=1))
@click.option("--trace", is_flag=True, help="Print every message and fault, with its time.")
@click.option("--keep-going", is_flag=True, help="Do not stop at the first seed that fails.")
def main(first, count, trace, keep_going):
    """Run the real service and store under faults, once for each seed."""
    gc.freeze()  # Or every full collection would walk through all the imported code.
    began, tally, failed = time.monotonic(), Counter(), 0
    for done, seed in enumerate(range(first, first + count), 1):
        outcome = simulate(seed)
        tally += outcome.tally
        if trace:
            print(*outcome.trace_lines(), sep="\n")
        if outcome.failure:
            failed += 1
            print(outcome.report, flush=True)
            if not keep_going:
                sys.exit(1)
        if done % 500 == 0:
            print(f"{done} seeds in {time.monotonic() - began:.0f} s", flush=True)
    for what, times in sorted(tally.items()):
        print(f"{times:9} {what}")
    print(f"{count - failed} of {count} seeds passed in {time.monotonic() - began:.0f} s.")
    sys.exit(bool(failed))


main(prog_name="scripts/simulate")
