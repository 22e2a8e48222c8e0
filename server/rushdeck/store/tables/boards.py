"""Competition: attempts, the queue, ratings and leaderboards.

`attempts`, `queue` and `rated_races` record what happened. The rest is derived, and
`rushdeck admin rebuild` works it out again.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
)

from rushdeck.store.tables.base import Key, Serial, metadata

attempts = Table(
    "attempts",
    metadata,
    Column("player_id", Key, ForeignKey("players.id"), primary_key=True),
    Column("variant", Key, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("race_id", Key, ForeignKey("races.id"), nullable=False, unique=True),
    Index("ix_attempts_day", "variant", "day", "race_id"),
)

# Matchmaking's lobbies. A cancelled one stays until the next lobby takes over its unseen deal.
queue = Table(
    "queue",
    metadata,
    Column("race_id", Key, ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
    Column("variant", Key, nullable=False),
    Column("seats", Integer, nullable=False),
    Column("bots", Boolean, nullable=False),
    Column("rating", Integer, nullable=False),
    Column("since", BigInteger, nullable=False),
)

# The order in which races were rated, which their times alone would not give.
rated_races = Table(
    "rated_races",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("race_id", Key, ForeignKey("races.id"), nullable=False, unique=True),
    # Both players' ids, in order.
    Column("pair", Key, nullable=False),
    Column("day", Date, nullable=False),
    Index("ix_rated_races_pair", "pair", "day"),
)

# A player's skill after each rated race. Their last step is their rating.
rating_steps = Table(
    "rating_steps",
    metadata,
    Column("player_id", Key, ForeignKey("players.id"), primary_key=True),
    Column("variant", Key, primary_key=True),
    # The race's id in `rated_races`.
    Column("turn", BigInteger, primary_key=True, autoincrement=False),
    Column("race_id", Key, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("races", Integer, nullable=False),
)

# `domain.boards` explains the columns of these two.
results = Table(
    "results",
    metadata,
    Column("race_id", Key, ForeignKey("races.id"), primary_key=True),
    Column("seat", Integer, primary_key=True, autoincrement=False),
    Column("player_id", Key, ForeignKey("players.id"), nullable=False),
    Column("variant", Key, nullable=False),
    Column("day", Date),
    Column("foundation", Integer, nullable=False),
    Column("time_ms", Integer, nullable=False),
    Column("flagged", Boolean, nullable=False),
    Index("ix_results_days", "player_id", "variant", "day"),
    Index("ix_results_best", "player_id", "variant", "foundation", "flagged", "time_ms", "race_id"),
)

board_rows = Table(
    "board_rows",
    metadata,
    Column("player_id", Key, ForeignKey("players.id"), primary_key=True),
    Column("board", Key, primary_key=True),
    Column("stand_in", Boolean, primary_key=True),
    Column("flagged", Boolean, nullable=False),
    Column("score", BigInteger, nullable=False),
    Column("race_id", Key),
    Column("seat", Integer),
    Column("races", Integer),
    Index("ix_board_rows_order", "board", "score", "player_id", "stand_in", "flagged"),
)

# How many rows a board has in each band of scores. A band's count may be split over several rows.
board_tallies = Table(
    "board_tallies",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("board", Key, nullable=False),
    Column("band", BigInteger, nullable=False),
    Column("with_flagged", Integer, nullable=False),
    Column("without_flagged", Integer, nullable=False),
    Index("ix_board_tallies_band", "board", "band"),
)
