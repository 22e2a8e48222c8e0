"""Reports. Each reporter has a row, and the rows about one thing are merged when they are read."""

from sqlalchemy import BigInteger, Column, ForeignKey, Index, Integer, Table, Text, UniqueConstraint

from rushdeck.infra.db.schema import Key, Serial, metadata, partial_index

reports = Table(
    "reports",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("reporter_id", Key, ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
    Column("player_id", Key, ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
    # One of these two is empty. Null would not count as equal in the unique key.
    Column("race_id", Key, nullable=False),
    Column("name", Key, nullable=False),
    Column("seat", Integer),
    Column("reason", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("closed_at", BigInteger),
    UniqueConstraint("player_id", "race_id", "name", "reporter_id"),
    Index("ix_reports_reporter", "reporter_id", "created_at"),
    partial_index("ix_reports_open", "id", where="closed_at IS NULL"),
    sqlite_autoincrement=True,
)
