"""Players, races and the log"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "dailies",
        sa.Column("variant", Key, nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("solution", sa.Text(), nullable=False),
        sa.Column("difficulty", sa.Text()),
        sa.Column("unsealed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("variant", "day", name="pk_dailies"),
    )
    op.create_table(
        "deal_pool",
        sa.Column("id", Serial, nullable=False),
        sa.Column("variant", Key, nullable=False),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("solution", sa.Text(), nullable=False),
        sa.Column("difficulty", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_deal_pool"),
    )
    op.create_index("ix_deal_pool_variant", "deal_pool", ["variant", "difficulty"])

    op.create_table(
        "players",
        sa.Column("id", Key, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", Key),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.Column("password_hash", sa.Text()),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("banned_at", sa.BigInteger()),
        sa.Column("deleted_at", sa.BigInteger()),
        sa.Column("access_changed_at", sa.BigInteger()),
        sa.PrimaryKeyConstraint("id", name="pk_players"),
        sa.UniqueConstraint("name_key", name="uq_players_name_key"),
    )
    op.create_index("ix_players_access_changed_at", "players", ["access_changed_at"])

    op.create_table(
        "pulse",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("beat_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_pulse"),
    )
    op.create_table(
        "races",
        sa.Column("id", Key, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("variant", Key, nullable=False),
        sa.Column("deal_version", sa.Integer(), nullable=False),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("solution", sa.Text()),
        sa.Column("difficulty", sa.Text()),
        sa.Column("custom_seed", sa.Boolean(), nullable=False),
        sa.Column("day", sa.Date()),
        sa.Column("capacity", sa.Integer(), nullable=False),
        sa.Column("time_limit_s", sa.Integer(), nullable=False),
        sa.Column("countdown_s", sa.Integer(), nullable=False),
        sa.Column("open", sa.Boolean(), nullable=False),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("rated", sa.Boolean(), nullable=False),
        sa.Column("creator_id", Key, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("active_at", sa.BigInteger(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("outage", sa.Boolean(), nullable=False),
        sa.Column("starts_at", sa.BigInteger()),
        sa.Column("ends_at", sa.BigInteger()),
        sa.Column("finished_at", sa.BigInteger()),
        sa.Column("moved_to", Key),
        sa.Column("rematch_id", Key),
        sa.Column("due_at", sa.BigInteger()),
        sa.ForeignKeyConstraint(["creator_id"], ["players.id"], name="fk_races_creator_id"),
        sa.PrimaryKeyConstraint("id", name="pk_races"),
    )
    op.create_index("ix_races_creator", "races", ["creator_id", "status"])
    op.create_index(
        "ix_races_due",
        "races",
        ["due_at"],
        sqlite_where=sa.text("due_at IS NOT NULL"),
        postgresql_where=sa.text("due_at IS NOT NULL"),
    )
    op.create_index("ix_races_listed", "races", ["listed", "created_at", "id"])
    op.create_index("ix_races_listed_status", "races", ["listed", "status", "created_at", "id"])

    op.create_table(
        "tokens",
        sa.Column("hash", Key, nullable=False),
        sa.Column("id", Key, nullable=False),
        sa.Column("player_id", Key, nullable=False),
        sa.Column("label", sa.Text()),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_tokens_player_id"),
        sa.PrimaryKeyConstraint("hash", name="pk_tokens"),
    )
    op.create_index("ix_tokens_player_id", "tokens", ["player_id"])

    op.create_table(
        "seats",
        sa.Column("id", Serial, nullable=False),
        sa.Column("race_id", Key, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("player_id", Key),
        sa.Column("invited", sa.Boolean(), nullable=False),
        sa.Column("ready", sa.Boolean(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("n", sa.Integer(), nullable=False),
        sa.Column("at_ms", sa.Integer(), nullable=False),
        sa.Column("foundation", sa.Integer(), nullable=False),
        sa.Column("time_ms", sa.Integer(), nullable=False),
        sa.Column("rank", sa.Integer()),
        sa.Column("seen_at", sa.BigInteger()),
        sa.Column("socket_number", sa.BigInteger(), nullable=False),
        sa.Column("strength", sa.Text()),
        sa.Column("ghost_of", sa.BigInteger()),
        sa.Column("acts_at", sa.BigInteger()),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("struck", sa.Boolean(), nullable=False),
        sa.Column("rating_before", sa.Integer()),
        sa.Column("rating_after", sa.Integer()),
        sa.Column("provisional", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_seats_player_id"),
        sa.ForeignKeyConstraint(["race_id"], ["races.id"], name="fk_seats_race_id"),
        sa.PrimaryKeyConstraint("id", name="pk_seats"),
        sa.UniqueConstraint("race_id", "number", name="uq_seats_race_id_number"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_seats_acting",
        "seats",
        ["acts_at"],
        sqlite_where=sa.text("acts_at IS NOT NULL"),
        postgresql_where=sa.text("acts_at IS NOT NULL"),
    )
    op.create_index("ix_seats_player", "seats", ["player_id", "id"])
    op.create_index(
        "ix_seats_seen",
        "seats",
        ["player_id"],
        sqlite_where=sa.text("seen_at IS NOT NULL"),
        postgresql_where=sa.text("seen_at IS NOT NULL"),
    )

    op.create_table(
        "events",
        sa.Column("seat_id", sa.BigInteger(), nullable=False),
        sa.Column("n", sa.Integer(), nullable=False),
        sa.Column("at_ms", sa.Integer(), nullable=False),
        sa.Column("foundation", sa.SmallInteger(), nullable=False),
        sa.Column("move", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["seat_id"], ["seats.id"], name="fk_events_seat_id"),
        sa.PrimaryKeyConstraint("seat_id", "n", name="pk_events"),
        sqlite_with_rowid=False,
    )
