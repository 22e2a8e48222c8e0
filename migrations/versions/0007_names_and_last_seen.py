"""Names that may not be taken, and when a player was last seen"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("players", sa.Column("name_skeleton", Key, nullable=True))
    op.add_column("players", sa.Column("seen_at", sa.BigInteger(), nullable=True))
    op.create_index(op.f("ix_players_name_skeleton"), "players", ["name_skeleton"])
    op.create_table(
        "withdrawn_names",
        sa.Column("player_id", Key, nullable=False),
        sa.Column("name", Key, nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"],
            ["players.id"],
            name=op.f("fk_withdrawn_names_player_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("player_id", "name", name=op.f("pk_withdrawn_names")),
    )
    op.create_table(
        "name_blocklist",
        sa.Column("entry", Key, nullable=False),
        sa.Column("pattern", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("entry", name=op.f("pk_name_blocklist")),
    )
