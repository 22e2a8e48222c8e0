"""Stored analyses"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "analyses",
        sa.Column("race_id", Key, nullable=False),
        sa.Column("result", sa.Text()),
        sa.Column("claimed_until", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("race_id", name="pk_analyses"),
        sa.ForeignKeyConstraint(
            ["race_id"], ["races.id"], name="fk_analyses_race_id", ondelete="CASCADE"
        ),
    )
