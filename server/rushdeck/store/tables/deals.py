"""What the solver has worked out."""

from sqlalchemy import Column, Index, Table, Text

from rushdeck.store.tables.base import Key, Serial, metadata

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
