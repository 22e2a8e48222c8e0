"""The audit log. `protocol.Action` explains the columns."""

from sqlalchemy import BigInteger, Column, ForeignKey, Index, Integer, Table, Text

from rushdeck.infra.db.schema import Key, Serial, metadata, partial_index

audit_log = Table(
    "audit_log",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("at", BigInteger, nullable=False),
    Column("action", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("moderator_id", Key, ForeignKey("players.id"), index=True),
    Column("player_id", Key, ForeignKey("players.id")),
    Column("race_id", Key, index=True),
    Column("seat", Integer),
    Column("reason", Text),
    Column("old_name", Text),
    Column("new_name", Text),
    Column("ends_at", BigInteger),
    # When any server may take over the action's follow-up. Null once that is done.
    Column("follow_up_at", BigInteger),
    Index("ix_audit_log_player", "player_id", "id"),
    partial_index("ix_audit_log_follow_up", "follow_up_at", where="follow_up_at IS NOT NULL"),
    sqlite_autoincrement=True,
)
