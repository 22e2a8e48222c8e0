"""Players and their tokens."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Table, Text, false

from rushdeck.infra.db.schema import Key, metadata

players = Table(
    "players",
    metadata,
    Column("id", Key, primary_key=True),
    Column("name", Text, nullable=False),
    # Null once the account is deleted, which frees the name.
    Column("name_key", Key, unique=True),
    Column("bot", Boolean, nullable=False),
    Column("password_hash", Text),
    Column("created_at", BigInteger, nullable=False),
    Column("banned_at", BigInteger),
    Column("deleted_at", BigInteger),
    # Set on losing a token or being banned, so that every process rechecks the player's sockets.
    Column("access_changed_at", BigInteger, index=True),
    Column("hides_presence", Boolean, nullable=False, server_default=false()),
    Column("refuses_strangers", Boolean, nullable=False, server_default=false()),
)

tokens = Table(
    "tokens",
    metadata,
    Column("hash", Key, primary_key=True),
    Column("id", Key, nullable=False),
    Column("player_id", Key, ForeignKey("players.id"), nullable=False, index=True),
    Column("label", Text),
    Column("created_at", BigInteger, nullable=False),
)
