"""Finer counts for a leaderboard's crowded bands"""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("board_tallies", sa.Column("sub_band", sa.BigInteger(), nullable=True))
