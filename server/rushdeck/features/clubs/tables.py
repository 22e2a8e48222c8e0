"""Clubs and their members."""

from sqlalchemy import BigInteger, Column, ForeignKey, Index, Integer, Table, Text

from rushdeck.infra.db.schema import Key, metadata

clubs = Table(
    "clubs",
    metadata,
    Column("id", Key, primary_key=True),
    Column("name", Text, nullable=False),
    Column("invite_code", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    # Only for the hourly limit. A foreign key would keep a guest who has left from being pruned.
    Column("creator_id", Key),
    Column("member_count", Integer, nullable=False, server_default="0"),
    Index("ix_clubs_creator", "creator_id", "created_at"),
)

members = Table(
    "club_members",
    metadata,
    Column("club_id", Key, ForeignKey("clubs.id"), primary_key=True),
    Column("player_id", Key, ForeignKey("players.id"), primary_key=True, index=True),
    Column("role", Text, nullable=False),
    Column("joined_at", BigInteger, nullable=False),
    Index("ix_club_members_order", "club_id", "joined_at", "player_id"),
    Index("ix_club_members_role", "club_id", "role", "joined_at", "player_id"),
)

# The players for whom a club's current invite code does not work.
removals = Table(
    "club_removals",
    metadata,
    Column("club_id", Key, ForeignKey("clubs.id"), primary_key=True),
    Column(
        "player_id", Key, ForeignKey("players.id", ondelete="CASCADE"), primary_key=True, index=True
    ),
)
