"""Tournaments and clubs"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "clubs",
        sa.Column("id", Key, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("invite_code", sa.Text(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("creator_id", Key, nullable=True),
        sa.Column("member_count", sa.Integer(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_clubs")),
    )
    with op.batch_alter_table("clubs") as batch_op:
        batch_op.create_index("ix_clubs_creator", ["creator_id", "created_at"])

    op.create_table(
        "round_deals",
        sa.Column("tournament_id", Key, nullable=False),
        sa.Column("round", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("variant", Key, nullable=False),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("solution", sa.Text(), nullable=False),
        sa.Column("difficulty", sa.Text(), nullable=True),
        sa.Column("unsealed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("tournament_id", "round", name=op.f("pk_round_deals")),
    )
    op.create_table(
        "club_members",
        sa.Column("club_id", Key, nullable=False),
        sa.Column("player_id", Key, nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("joined_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["club_id"], ["clubs.id"], name=op.f("fk_club_members_club_id")),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_club_members_player_id")
        ),
        sa.PrimaryKeyConstraint("club_id", "player_id", name=op.f("pk_club_members")),
    )
    with op.batch_alter_table("club_members") as batch_op:
        batch_op.create_index("ix_club_members_order", ["club_id", "joined_at", "player_id"])
        batch_op.create_index(batch_op.f("ix_club_members_player_id"), ["player_id"])
        batch_op.create_index("ix_club_members_role", ["club_id", "role", "joined_at", "player_id"])

    op.create_table(
        "club_removals",
        sa.Column("club_id", Key, nullable=False),
        sa.Column("player_id", Key, nullable=False),
        sa.ForeignKeyConstraint(["club_id"], ["clubs.id"], name=op.f("fk_club_removals_club_id")),
        sa.ForeignKeyConstraint(
            ["player_id"],
            ["players.id"],
            name=op.f("fk_club_removals_player_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("club_id", "player_id", name=op.f("pk_club_removals")),
    )
    with op.batch_alter_table("club_removals") as batch_op:
        batch_op.create_index(batch_op.f("ix_club_removals_player_id"), ["player_id"])

    op.create_table(
        "tournaments",
        sa.Column("id", Key, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("variant", Key, nullable=False),
        sa.Column("organiser_id", Key, nullable=False),
        sa.Column("club_id", Key, nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("break_s", sa.Integer(), nullable=True),
        sa.Column("drop_worst", sa.Integer(), nullable=False),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("approval", sa.Boolean(), nullable=False),
        sa.Column("repeat_days", sa.Integer(), nullable=True),
        sa.Column("time_zone", sa.Text(), nullable=True),
        sa.Column("first_id", Key, nullable=True),
        sa.Column("previous_id", Key, nullable=True),
        sa.Column("next_id", Key, nullable=True),
        sa.Column("unplayed_editions", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("finished_at", sa.BigInteger(), nullable=True),
        sa.Column("entrants", sa.Integer(), nullable=False),
        sa.Column("pending", sa.Integer(), nullable=False),
        sa.Column("departed", sa.Integer(), server_default="0", nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("list_at", sa.BigInteger(), nullable=False),
        sa.Column("due_at", sa.BigInteger(), nullable=True),
        sa.Column("awaits_games", sa.Boolean(), nullable=False),
        sa.Column("deal_due_at", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["club_id"], ["clubs.id"], name=op.f("fk_tournaments_club_id")),
        sa.ForeignKeyConstraint(
            ["organiser_id"], ["players.id"], name=op.f("fk_tournaments_organiser_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tournaments")),
    )
    with op.batch_alter_table("tournaments") as batch_op:
        batch_op.create_index("ix_tournaments_club", ["club_id", "status", "list_at", "id"])
        batch_op.create_index(
            "ix_tournaments_deal_due",
            ["deal_due_at"],
            sqlite_where=sa.text("deal_due_at IS NOT NULL"),
            postgresql_where=sa.text("deal_due_at IS NOT NULL"),
        )
        batch_op.create_index(
            "ix_tournaments_due",
            ["due_at"],
            sqlite_where=sa.text("due_at IS NOT NULL"),
            postgresql_where=sa.text("due_at IS NOT NULL"),
        )
        batch_op.create_index("ix_tournaments_listed", ["listed", "status", "list_at", "id"])
        batch_op.create_index("ix_tournaments_organiser", ["organiser_id", "status"])
        batch_op.create_index("ix_tournaments_series", ["first_id", "status"])

    op.create_table(
        "announcements",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("tournament_id", Key, nullable=False),
        sa.Column("author_id", Key, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["author_id"], ["players.id"], name=op.f("fk_announcements_author_id")
        ),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournaments.id"], name=op.f("fk_announcements_tournament_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_announcements")),
    )
    with op.batch_alter_table("announcements") as batch_op:
        batch_op.create_index(batch_op.f("ix_announcements_author_id"), ["author_id"])
        batch_op.create_index(batch_op.f("ix_announcements_tournament_id"), ["tournament_id"])

    op.create_table(
        "commentators",
        sa.Column("tournament_id", Key, nullable=False),
        sa.Column("player_id", Key, nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_commentators_player_id")
        ),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournaments.id"], name=op.f("fk_commentators_tournament_id")
        ),
        sa.PrimaryKeyConstraint("tournament_id", "player_id", name=op.f("pk_commentators")),
    )
    with op.batch_alter_table("commentators") as batch_op:
        batch_op.create_index(batch_op.f("ix_commentators_player_id"), ["player_id"])

    op.create_table(
        "entrants",
        sa.Column("tournament_id", Key, nullable=False),
        sa.Column("player_id", Key, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("joined_at", sa.BigInteger(), nullable=False),
        sa.Column("out_after", sa.Integer(), nullable=True),
        sa.Column("scored_through", sa.Integer(), nullable=False),
        sa.Column("points", sa.Integer(), nullable=False),
        sa.Column("foundation", sa.Integer(), nullable=False),
        sa.Column("time_ms", sa.BigInteger(), nullable=False),
        sa.Column("weakest_points", sa.Integer(), nullable=False),
        sa.Column("weakest_foundation", sa.Integer(), nullable=False),
        sa.Column("weakest_time_ms", sa.Integer(), nullable=False),
        sa.Column("won", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name=op.f("fk_entrants_player_id")),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournaments.id"], name=op.f("fk_entrants_tournament_id")
        ),
        sa.PrimaryKeyConstraint("tournament_id", "player_id", name=op.f("pk_entrants")),
    )
    with op.batch_alter_table("entrants") as batch_op:
        batch_op.create_index(
            "ix_entrants_order", ["tournament_id", "status", "joined_at", "player_id"]
        )
        batch_op.create_index("ix_entrants_player", ["player_id", "status"])

    op.create_table(
        "rounds",
        sa.Column("tournament_id", Key, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("planned_at", sa.BigInteger(), nullable=True),
        sa.Column("planned_local", sa.BigInteger(), nullable=True),
        sa.Column("window_s", sa.Integer(), nullable=True),
        sa.Column("time_limit_s", sa.Integer(), nullable=False),
        sa.Column("qualify", sa.Integer(), nullable=True),
        sa.Column("phase", sa.Text(), nullable=False),
        sa.Column("opens_at", sa.BigInteger(), nullable=True),
        sa.Column("starts_at", sa.BigInteger(), nullable=True),
        sa.Column("closes_at", sa.BigInteger(), nullable=True),
        sa.Column("ended_at", sa.BigInteger(), nullable=True),
        sa.Column("is_stale", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournaments.id"], name=op.f("fk_rounds_tournament_id")
        ),
        sa.PrimaryKeyConstraint("tournament_id", "number", name=op.f("pk_rounds")),
    )
    op.create_table(
        "round_games",
        sa.Column("tournament_id", Key, nullable=False),
        sa.Column("round", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("player_id", Key, nullable=False),
        sa.Column("seat_id", sa.BigInteger(), nullable=False),
        sa.Column("struck_by_organiser", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("points", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_round_games_player_id")
        ),
        sa.ForeignKeyConstraint(
            ["seat_id"], ["seats.id"], name=op.f("fk_round_games_seat_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournaments.id"], name=op.f("fk_round_games_tournament_id")
        ),
        sa.PrimaryKeyConstraint("tournament_id", "round", "player_id", name=op.f("pk_round_games")),
        sa.UniqueConstraint("seat_id", name=op.f("uq_round_games_seat_id")),
    )
    with op.batch_alter_table("round_games") as batch_op:
        batch_op.create_index("ix_round_games_player", ["player_id", "tournament_id", "round"])

    with op.batch_alter_table("races") as batch_op:
        batch_op.add_column(sa.Column("tournament_id", Key, nullable=True))
        batch_op.add_column(sa.Column("round", sa.Integer(), nullable=True))
        batch_op.create_index(
            "ix_races_live_rounds",
            ["tournament_id", "round"],
            sqlite_where=sa.text("tournament_id IS NOT NULL AND due_at IS NOT NULL"),
            postgresql_where=sa.text("tournament_id IS NOT NULL AND due_at IS NOT NULL"),
        )
