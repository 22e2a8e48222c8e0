"""Sign-in codes, recovery codes, service keys and external ids"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("tokens", sa.Column("origin", sa.Text(), nullable=True))
    op.create_table(
        "sign_in_codes",
        sa.Column("hash", Key, nullable=False),
        sa.Column("token_hash", Key, nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["token_hash"],
            ["tokens.hash"],
            name=op.f("fk_sign_in_codes_token_hash"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_sign_in_codes")),
    )
    op.create_index(op.f("ix_sign_in_codes_token_hash"), "sign_in_codes", ["token_hash"])
    op.create_index(op.f("ix_sign_in_codes_expires_at"), "sign_in_codes", ["expires_at"])
    op.create_table(
        "recovery_codes",
        sa.Column("player_id", Key, nullable=False),
        sa.Column("hash", Key, nullable=False),
        sa.Column("token_id", Key, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_recovery_codes_player_id")
        ),
        sa.PrimaryKeyConstraint("player_id", name=op.f("pk_recovery_codes")),
        sa.UniqueConstraint("hash", name=op.f("uq_recovery_codes_hash")),
    )
    op.create_table(
        "service_keys",
        sa.Column("hash", Key, nullable=False),
        sa.Column("id", Key, nullable=False),
        sa.Column("service", Key, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_service_keys")),
    )
    op.create_table(
        "external_ids",
        sa.Column("service", Key, nullable=False),
        sa.Column("external_id", Key, nullable=False),
        sa.Column("player_id", Key, nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_external_ids_player_id")
        ),
        sa.PrimaryKeyConstraint("service", "external_id", name=op.f("pk_external_ids")),
        sa.UniqueConstraint("player_id", name=op.f("uq_external_ids_player_id")),
    )
