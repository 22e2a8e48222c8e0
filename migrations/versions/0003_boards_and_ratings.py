"""Leaderboards and ratings"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "board_tallies",
        sa.Column("id", Serial, nullable=False),
        sa.Column("board", Key, nullable=False),
        sa.Column("band", sa.BigInteger(), nullable=False),
        sa.Column("with_flagged", sa.Integer(), nullable=False),
        sa.Column("without_flagged", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_board_tallies"),
    )
    op.create_index("ix_board_tallies_band", "board_tallies", ["board", "band"])
    op.create_table(
        "board_rows",
        sa.Column("player_id", Key, nullable=False),
        sa.Column("board", Key, nullable=False),
        sa.Column("stand_in", sa.Boolean(), nullable=False),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("score", sa.BigInteger(), nullable=False),
        sa.Column("race_id", Key),
        sa.Column("seat", sa.Integer()),
        sa.Column("races", sa.Integer()),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_board_rows_player_id"),
        sa.PrimaryKeyConstraint("player_id", "board", "stand_in", name="pk_board_rows"),
    )
    op.create_index(
        "ix_board_rows_order", "board_rows", ["board", "score", "player_id", "stand_in", "flagged"]
    )
    op.create_table(
        "rating_steps",
        sa.Column("player_id", Key, nullable=False),
        sa.Column("variant", Key, nullable=False),
        sa.Column("turn", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("race_id", Key, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("mu", sa.Double(), nullable=False),
        sa.Column("sigma", sa.Double(), nullable=False),
        sa.Column("races", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_rating_steps_player_id"),
        sa.PrimaryKeyConstraint("player_id", "variant", "turn", name="pk_rating_steps"),
    )
    op.create_table(
        "attempts",
        sa.Column("player_id", Key, nullable=False),
        sa.Column("variant", Key, nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("race_id", Key, nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_attempts_player_id"),
        sa.ForeignKeyConstraint(["race_id"], ["races.id"], name="fk_attempts_race_id"),
        sa.PrimaryKeyConstraint("player_id", "variant", "day", name="pk_attempts"),
        sa.UniqueConstraint("race_id", name="uq_attempts_race_id"),
    )
    op.create_index("ix_attempts_day", "attempts", ["variant", "day", "race_id"])
    op.create_table(
        "queue",
        sa.Column("race_id", Key, nullable=False),
        sa.Column("variant", Key, nullable=False),
        sa.Column("seats", sa.Integer(), nullable=False),
        sa.Column("bots", sa.Boolean(), nullable=False),
        sa.Column("rating", sa.Integer(), nullable=False),
        sa.Column("since", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["race_id"], ["races.id"], name="fk_queue_race_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("race_id", name="pk_queue"),
    )
    op.create_table(
        "rated_races",
        sa.Column("id", Serial, nullable=False),
        sa.Column("race_id", Key, nullable=False),
        sa.Column("pair", Key, nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.ForeignKeyConstraint(["race_id"], ["races.id"], name="fk_rated_races_race_id"),
        sa.PrimaryKeyConstraint("id", name="pk_rated_races"),
        sa.UniqueConstraint("race_id", name="uq_rated_races_race_id"),
    )
    op.create_index("ix_rated_races_pair", "rated_races", ["pair", "day"])
    op.create_table(
        "results",
        sa.Column("race_id", Key, nullable=False),
        sa.Column("seat", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("player_id", Key, nullable=False),
        sa.Column("variant", Key, nullable=False),
        sa.Column("day", sa.Date()),
        sa.Column("foundation", sa.Integer(), nullable=False),
        sa.Column("time_ms", sa.Integer(), nullable=False),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_results_player_id"),
        sa.ForeignKeyConstraint(["race_id"], ["races.id"], name="fk_results_race_id"),
        sa.PrimaryKeyConstraint("race_id", "seat", name="pk_results"),
    )
    op.create_index(
        "ix_results_best",
        "results",
        ["player_id", "variant", "foundation", "flagged", "time_ms", "race_id"],
    )
    op.create_index("ix_results_days", "results", ["player_id", "variant", "day"])
