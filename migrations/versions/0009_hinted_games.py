"""Practice games in which a hint was taken"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column(
        "races", sa.Column("hinted", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
