"""Blocks."""

from sqlalchemy import BigInteger, Column, ForeignKey, Table

from rushdeck.infra.db.schema import Key, metadata

blocks = Table(
    "blocks",
    metadata,
    Column("player_id", Key, ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column(
        "blocked_id",
        Key,
        ForeignKey("players.id", ondelete="CASCADE"),
        primary_key=True,
        index=True,
    ),
    Column("created_at", BigInteger, nullable=False),
)
