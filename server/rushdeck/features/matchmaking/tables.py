"""The matchmaking queue."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    Table,
)

from rushdeck.infra.db.schema import Key, metadata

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
