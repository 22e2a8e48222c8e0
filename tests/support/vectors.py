"""Games judged by another engine; see tests/data/README.md."""

import gzip
import json
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent.parent / "data"
VARIANT_IDS = ("double-gold-rush", "thieves-rush")


@cache
def games(variant):
    with gzip.open(DATA / f"{variant}.jsonl.gz", "rt") as lines:
        return [json.loads(line) for line in lines]


def line_ending_in(status, variant="thieves-rush"):
    """The seed and moves of the shortest game that ends `won` or `lost`."""
    ended = [game for game in games(variant) if game["final"]["status"] == status]
    game = min(ended, key=lambda game: len(game["steps"]))
    return game["seed"], [step["move"] for step in game["steps"]]
