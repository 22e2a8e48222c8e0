"""Which race is each player's one attempt at a day's challenge."""

from sqlalchemy import (
    Column,
    Date,
    ForeignKey,
    Index,
    Table,
)

from rushdeck.infra.db.schema import Key, metadata

attempts = Table(
    "attempts",
    metadata,
    Column("player_id", Key, ForeignKey("players.id"), primary_key=True),
    Column("variant", Key, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("race_id", Key, ForeignKey("races.id"), nullable=False, unique=True),
    Index("ix_attempts_day", "variant", "day", "race_id"),
)
