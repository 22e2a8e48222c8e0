"""Names without the differences between keyboards"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("players", sa.Column("folded_name", Key, nullable=True))
    op.create_index(op.f("ix_players_folded_name"), "players", ["folded_name"])
