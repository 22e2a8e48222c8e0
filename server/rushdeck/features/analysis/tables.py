"""Stored analyses."""

from sqlalchemy import BigInteger, Column, ForeignKey, Table, Text

from rushdeck.infra.db.schema import Key, metadata

analyses = Table(
    "analyses",
    metadata,
    Column("race_id", Key, ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
    # The answer's JSON. While it is null, other processes skip the race until `claimed_until`.
    Column("result", Text),
    Column("claimed_until", BigInteger, nullable=False),
)
