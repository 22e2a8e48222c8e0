"""Reports, moderators, bans that end, and the audit log"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "audit_log",
        sa.Column("id", Serial, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("moderator_id", Key, nullable=True),
        sa.Column("player_id", Key, nullable=True),
        sa.Column("race_id", Key, nullable=True),
        sa.Column("seat", sa.Integer(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("old_name", sa.Text(), nullable=True),
        sa.Column("new_name", sa.Text(), nullable=True),
        sa.Column("ends_at", sa.BigInteger(), nullable=True),
        sa.Column("follow_up_at", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["moderator_id"], ["players.id"], name=op.f("fk_audit_log_moderator_id")
        ),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name=op.f("fk_audit_log_player_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audit_log")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_audit_log_follow_up",
        "audit_log",
        ["follow_up_at"],
        sqlite_where=sa.text("follow_up_at IS NOT NULL"),
        postgresql_where=sa.text("follow_up_at IS NOT NULL"),
    )
    op.create_index(op.f("ix_audit_log_moderator_id"), "audit_log", ["moderator_id"])
    op.create_index("ix_audit_log_player", "audit_log", ["player_id", "id"])
    op.create_index(op.f("ix_audit_log_race_id"), "audit_log", ["race_id"])

    op.create_table(
        "reports",
        sa.Column("id", Serial, nullable=False),
        sa.Column("reporter_id", Key, nullable=False),
        sa.Column("player_id", Key, nullable=False),
        sa.Column("race_id", Key, nullable=False),
        sa.Column("name", Key, nullable=False),
        sa.Column("seat", sa.Integer(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("closed_at", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_reports_player_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["reporter_id"], ["players.id"], name=op.f("fk_reports_reporter_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reports")),
        sa.UniqueConstraint(
            "player_id",
            "race_id",
            "name",
            "reporter_id",
            name=op.f("uq_reports_player_id_race_id_name_reporter_id"),
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_reports_open",
        "reports",
        ["id"],
        sqlite_where=sa.text("closed_at IS NULL"),
        postgresql_where=sa.text("closed_at IS NULL"),
    )
    op.create_index("ix_reports_reporter", "reports", ["reporter_id", "created_at"])

    op.create_table(
        "seen_deals",
        sa.Column("player_id", Key, nullable=False),
        sa.Column("commitment", Key, nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_seen_deals_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", "commitment", name=op.f("pk_seen_deals")),
    )
    op.add_column(
        "players",
        sa.Column("is_moderator", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    op.add_column("players", sa.Column("ban_reason", sa.Text(), nullable=True))
    op.add_column("players", sa.Column("ban_ends_at", sa.BigInteger(), nullable=True))
    op.create_index(
        "ix_players_ban_ends",
        "players",
        ["ban_ends_at"],
        sqlite_where=sa.text("ban_ends_at IS NOT NULL"),
        postgresql_where=sa.text("ban_ends_at IS NOT NULL"),
    )
