"""Proven deals without the solver: the vectors' won games."""

from sqlalchemy import insert

from rushdeck.features.deals.tables import deal_pool
from tests.support.vectors import games


def winning_lines(variant):
    """By seed."""
    won = [game for game in games(variant) if game["final"]["status"] == "won"]
    return {game["seed"]: [step["move"] for step in game["steps"]] for game in won}


async def stock_pool(db, variant, copies=1):
    """Put each of `winning_lines` in the pool."""
    rows = [
        {"variant": variant, "seed": seed, "solution": " ".join(line), "difficulty": "medium"}
        for seed, line in winning_lines(variant).items()
    ]
    await db.write(lambda conn: conn.execute(insert(deal_pool), rows * copies).close())
