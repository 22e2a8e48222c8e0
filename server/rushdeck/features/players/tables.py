"""Players, and every credential that stands for one."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Table, Text, case, false

from rushdeck.features.players.model.names import BANNED_NAME
from rushdeck.infra.db.schema import Key, metadata, partial_index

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
    # Empty once the account is deleted, and null in a row that an older release made.
    Column("name_skeleton", Key, index=True),
    # To within an hour.
    Column("seen_at", BigInteger),
    # Empty or null as the skeleton is. Not unique: older releases took O'Hara in two spellings.
    Column("folded_name", Key, index=True),
    Column("is_moderator", Boolean, nullable=False, server_default=false()),
    Column("ban_reason", Text),
    # A sweep lifts the ban at this time.
    Column("ban_ends_at", BigInteger),
    partial_index("ix_players_ban_ends", "ban_ends_at", where="ban_ends_at IS NOT NULL"),
)

SHOWN_NAME = case(
    (players.c.banned_at.is_not(None) & players.c.deleted_at.is_(None), BANNED_NAME),
    else_=players.c.name,
).label("name")
"""Select this, not the column, for anything that other players see."""

# Names that the operator has taken from a player.
withdrawn_names = Table(
    "withdrawn_names",
    metadata,
    Column("player_id", Key, ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("name", Key, primary_key=True),
)

blocklist = Table(
    "name_blocklist",
    metadata,
    Column("entry", Key, primary_key=True),
    Column("pattern", Text, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("hash", Key, primary_key=True),
    Column("id", Key, nullable=False),
    Column("player_id", Key, ForeignKey("players.id"), nullable=False, index=True),
    Column("label", Text),
    Column("created_at", BigInteger, nullable=False),
    # See `TokenOrigin`.
    Column("origin", Text),
)

sign_in_codes = Table(
    "sign_in_codes",
    metadata,
    Column("hash", Key, primary_key=True),
    Column(
        "token_hash", Key, ForeignKey("tokens.hash", ondelete="CASCADE"), nullable=False, index=True
    ),
    Column("expires_at", BigInteger, nullable=False, index=True),
)

recovery_codes = Table(
    "recovery_codes",
    metadata,
    Column("player_id", Key, ForeignKey("players.id"), primary_key=True),
    Column("hash", Key, nullable=False, unique=True),
    # The token that made it, which it outlives.
    Column("token_id", Key, nullable=False),
    Column("created_at", BigInteger, nullable=False),
)

service_keys = Table(
    "service_keys",
    metadata,
    Column("hash", Key, primary_key=True),
    Column("id", Key, nullable=False),
    Column("service", Key, nullable=False),
    Column("created_at", BigInteger, nullable=False),
)

external_ids = Table(
    "external_ids",
    metadata,
    Column("service", Key, primary_key=True),
    Column("external_id", Key, primary_key=True),
    Column("player_id", Key, ForeignKey("players.id"), nullable=False, unique=True),
)
