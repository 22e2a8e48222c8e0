"""Evidence about ranked results, and where attempts were begun"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "line_fingerprints",
        sa.Column("hash", sa.BigInteger(), nullable=False),
        sa.Column("seat_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("hash", "seat_id", name=op.f("pk_line_fingerprints")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_line_fingerprints_at"), "line_fingerprints", ["at"])

    op.create_table(
        "origin_key",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_origin_key")),
    )
    op.create_table(
        "attempt_origins",
        sa.Column("seat_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("player_id", Key, nullable=False),
        sa.Column("network", Key, nullable=False),
        sa.Column("browser", Key, nullable=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"],
            ["players.id"],
            name=op.f("fk_attempt_origins_player_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["seat_id"], ["seats.id"], name=op.f("fk_attempt_origins_seat_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("seat_id", name=op.f("pk_attempt_origins")),
    )
    op.create_index(op.f("ix_attempt_origins_at"), "attempt_origins", ["at"])
    op.create_index(
        "ix_attempt_origins_browser",
        "attempt_origins",
        ["browser", "seat_id"],
        sqlite_where=sa.text("browser IS NOT NULL"),
        postgresql_where=sa.text("browser IS NOT NULL"),
    )
    op.create_index("ix_attempt_origins_network", "attempt_origins", ["network", "seat_id"])
    op.create_index(op.f("ix_attempt_origins_player_id"), "attempt_origins", ["player_id"])

    op.create_table(
        "evidence",
        sa.Column("seat_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("player_id", Key, nullable=False),
        sa.Column("ended_at", sa.BigInteger(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("signals", sa.Text(), nullable=True),
        sa.Column("tournament_id", Key, nullable=True),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_evidence_player_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["seat_id"], ["seats.id"], name=op.f("fk_evidence_seat_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("seat_id", name=op.f("pk_evidence")),
    )
    op.create_index(op.f("ix_evidence_player_id"), "evidence", ["player_id"])
    op.create_index("ix_evidence_status", "evidence", ["status", "ended_at", "seat_id"])
    op.create_index(
        "ix_evidence_tournament",
        "evidence",
        ["tournament_id", "ended_at", "seat_id"],
        sqlite_where=sa.text("tournament_id IS NOT NULL"),
        postgresql_where=sa.text("tournament_id IS NOT NULL"),
    )
