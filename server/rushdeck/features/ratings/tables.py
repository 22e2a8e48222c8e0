"""`rated_races` records what happened. `rating_steps` is derived, and can be rebuilt."""

from sqlalchemy import (
    BigInteger,
    Column,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
)

from rushdeck.infra.db.schema import Key, Serial, metadata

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
    # The sequence number: the race's id in `rated_races`.
    Column("turn", BigInteger, primary_key=True, autoincrement=False),
    Column("race_id", Key, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("races", Integer, nullable=False),
)
