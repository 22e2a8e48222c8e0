"""What the solver has worked out."""

from sqlalchemy import BigInteger, Column, ForeignKey, Index, Table, Text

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

analyses = Table(
    "analyses",
    metadata,
    Column("race_id", Key, ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
    # The answer's JSON. While it is null, other processes leave the race be until `claimed_until`.
    Column("result", Text),
    Column("claimed_until", BigInteger, nullable=False),
)
