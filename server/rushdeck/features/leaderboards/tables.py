"""Results and leaderboards. All are derived: `rushdeck admin rebuild` makes them again."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    Table,
)

from rushdeck.infra.db.schema import Key, Serial, metadata

# `model.scores` explains the columns of these two.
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

leaderboard_rows = Table(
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

# How many rows a leaderboard has in each band of scores. A count may be split over several rows.
band_counts = Table(
    "board_tallies",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("board", Key, nullable=False),
    Column("band", BigInteger, nullable=False),
    Column("with_flagged", Integer, nullable=False),
    Column("without_flagged", Integer, nullable=False),
    Column("sub_band", BigInteger),
    Index("ix_board_tallies_band", "board", "band"),
)
