"""Clock steps, and boards that were never sent"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("races", "pulse"):
        shift = sa.Column("clock_shift_ms", sa.BigInteger(), nullable=False, server_default="0")
        op.add_column(table, shift)
    awaits = sa.Column("awaits_board", sa.Boolean(), nullable=False, server_default=sa.false())
    op.add_column("seats", awaits)
