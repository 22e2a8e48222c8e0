"""Open sockets. A row is written when one opens or closes, and never while it stays open."""

from sqlalchemy import BigInteger, Column, ForeignKey, Table

from rushdeck.infra.db.schema import Key, Serial, metadata

# One for each process with sockets. If it stops renewing its lease, the others delete its rows.
leases = Table(
    "leases",
    metadata,
    Column("id", Serial, primary_key=True),
    # Null once it has expired, which is for good.
    Column("renewed_at", BigInteger),
    sqlite_autoincrement=True,
)

# A player or a race may be pruned under a row, so neither is a foreign key.
connections = Table(
    "connections",
    metadata,
    Column("player_id", Key, primary_key=True),
    # Empty for the inbox.
    Column("race_id", Key, primary_key=True),
    Column("lease_id", BigInteger, ForeignKey("leases.id"), primary_key=True, index=True),
)
