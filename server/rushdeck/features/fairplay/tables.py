"""Evidence about ranked results, and what links one attempt at a deal to another."""

from sqlalchemy import BigInteger, Column, ForeignKey, Index, Integer, Table, Text

from rushdeck.infra.db.schema import Key, metadata, partial_index


def _seat_id() -> Column[int]:
    seat = ForeignKey("seats.id", ondelete="CASCADE")
    return Column("seat_id", BigInteger, seat, primary_key=True, autoincrement=False)


def _player_id() -> Column[str]:
    player = ForeignKey("players.id", ondelete="CASCADE")
    return Column("player_id", Key, player, nullable=False, index=True)


evidence = Table(
    "evidence",
    metadata,
    _seat_id(),
    _player_id(),
    Column("ended_at", BigInteger, nullable=False),
    # `queued` until it is examined. Then `clear`, or else `open` or `reviewed`.
    Column("status", Text, nullable=False),
    # JSON, unless it is queued or clear.
    Column("signals", Text),
    # Set only if the tournament's organiser may see some of the signals.
    Column("tournament_id", Key),
    Index("ix_evidence_status", "status", "ended_at", "seat_id"),
    partial_index(
        "ix_evidence_tournament",
        "tournament_id",
        "ended_at",
        "seat_id",
        where="tournament_id IS NOT NULL",
    ),
)

# Where each attempt at a shared deal was begun. The hashes differ from deal to deal.
origins = Table(
    "attempt_origins",
    metadata,
    _seat_id(),
    _player_id(),
    Column("network", Key, nullable=False),
    Column("browser", Key),
    Column("at", BigInteger, nullable=False, index=True),
    Index("ix_attempt_origins_network", "network", "seat_id"),
    partial_index("ix_attempt_origins_browser", "browser", "seat_id", where="browser IS NOT NULL"),
)

# One row: the key of those hashes.
origin_key = Table(
    "origin_key",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("key", Text, nullable=False),
)

# A few hashes of each game on a shared deal, by which a later one finds those that it resembles.
fingerprints = Table(
    "line_fingerprints",
    metadata,
    Column("hash", BigInteger, primary_key=True),
    Column("seat_id", BigInteger, primary_key=True),
    Column("at", BigInteger, nullable=False, index=True),
    sqlite_with_rowid=False,
)
