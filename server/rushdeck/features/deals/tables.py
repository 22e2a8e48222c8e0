"""Proven deals: the pool, and those that dailies and rounds have taken from it."""

from sqlalchemy import (
    Boolean,
    Column,
    Date,
    Index,
    Integer,
    Table,
    Text,
)

from rushdeck.infra.db.schema import Key, Serial, metadata

# Proven deals that nobody has been dealt. Taking one deletes it.
deal_pool = Table(
    "deal_pool",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("variant", Key, nullable=False),
    Column("seed", Text, nullable=False),
    Column("solution", Text, nullable=False),
    Column("difficulty", Text, nullable=False),
    Index("ix_deal_pool_variant", "variant", "difficulty"),
)


dailies = Table(
    "dailies",
    metadata,
    Column("variant", Key, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("seed", Text, nullable=False),
    Column("solution", Text, nullable=False),
    Column("difficulty", Text),
    Column("unsealed", Boolean, nullable=False),
)

round_deals = Table(
    "round_deals",
    metadata,
    Column("tournament_id", Key, primary_key=True),
    Column("round", Integer, primary_key=True, autoincrement=False),
    Column("variant", Key, nullable=False),
    Column("seed", Text, nullable=False),
    Column("solution", Text, nullable=False),
    Column("difficulty", Text),
    Column("unsealed", Boolean, nullable=False),
)
