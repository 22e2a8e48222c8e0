"""Clubs and their members."""

from sqlalchemy import BigInteger, Column, ForeignKey, Index, Table, Text

from rushdeck.infra.db.schema import Key, metadata

clubs = Table(
    "clubs",
    metadata,
    Column("id", Key, primary_key=True),
    Column("name", Text, nullable=False),
    Column("invite_code", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
)

members = Table(
    "club_members",
    metadata,
    Column("club_id", Key, ForeignKey("clubs.id"), primary_key=True),
    Column("player_id", Key, ForeignKey("players.id"), primary_key=True, index=True),
    Column("role", Text, nullable=False),
    Column("joined_at", BigInteger, nullable=False),
    Index("ix_club_members_order", "club_id", "joined_at", "player_id"),
)
