"""Checkpoints of running games. They are a cache: without one, a game is folded from its deal."""

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, Table, Text

from rushdeck.infra.db.schema import metadata

checkpoints = Table(
    "checkpoints",
    metadata,
    Column(
        "seat_id",
        BigInteger,
        ForeignKey("seats.id", ondelete="CASCADE"),
        primary_key=True,
        autoincrement=False,
    ),
    Column("n", Integer, nullable=False),
    Column("at_ms", Integer, nullable=False),
    Column("game", Text, nullable=False),
)
