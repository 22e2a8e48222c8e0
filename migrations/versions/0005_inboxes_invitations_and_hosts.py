"""Inboxes, invitations and hosts"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _add_columns()
    _add_tables()
    op.execute(
        "UPDATE seats SET cancelled = true"
        " WHERE race_id IN (SELECT id FROM races WHERE status = 'cancelled')"
    )
    _add_partial_index("ix_races_running", "races", "kind starts_at id", "status = 'running'")
    _add_partial_index(
        "ix_races_unnumbered",
        "races",
        "finished_at id",
        "status = 'finished' AND result_number IS NULL",
    )
    _add_partial_index("ix_races_results", "races", "result_number", "result_number IS NOT NULL")
    _add_partial_index(
        "ix_seats_unfinished", "seats", "player_id kind id", "rank IS NULL AND NOT cancelled"
    )
    _add_partial_index("ix_races_titled", "races", "titled_by", "titled_by IS NOT NULL")
    _add_partial_index("ix_seats_reserved", "seats", "invited_by", "invited AND NOT cancelled")
    _add_partial_index(
        "ix_seats_missed", "seats", "player_id missed_board_at", "missed_board_at IS NOT NULL"
    )


def _add_columns() -> None:
    for table, name in (
        ("players", "hides_presence"),
        ("players", "refuses_strangers"),
        ("races", "has_departures"),
        ("seats", "cancelled"),
    ):
        op.add_column(
            table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.add_column("races", sa.Column("rematch_of", Key))
    op.add_column("races", sa.Column("title", sa.Text()))
    op.add_column("races", sa.Column("titled_by", Key))
    op.add_column("races", sa.Column("chosen_difficulty", sa.Text()))
    op.add_column("races", sa.Column("host", sa.Integer()))
    op.add_column("races", sa.Column("host_left_at", sa.BigInteger()))
    op.add_column("races", sa.Column("cancel_reason", sa.Text()))
    op.add_column("races", sa.Column("unrated_reason", sa.Text()))
    op.add_column("races", sa.Column("result_number", sa.BigInteger()))
    op.add_column("seats", sa.Column("invited_by", Key))
    op.add_column("seats", sa.Column("connected", sa.Boolean()))
    op.add_column("seats", sa.Column("present_at", sa.BigInteger()))
    op.add_column("seats", sa.Column("ended_by", sa.Text()))
    op.add_column("seats", sa.Column("missed_board_at", sa.BigInteger()))


def _add_tables() -> None:
    op.create_table(
        "departures",
        sa.Column("race_id", Key, nullable=False),
        sa.Column("player_id", Key, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        _cascading_key("departures", "race_id", "races.id"),
        _cascading_key("departures", "player_id", "players.id"),
        sa.PrimaryKeyConstraint("race_id", "player_id", name="pk_departures"),
    )
    op.create_index("ix_departures_player_id", "departures", ["player_id"])
    op.create_table(
        "blocks",
        sa.Column("player_id", Key, nullable=False),
        sa.Column("blocked_id", Key, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        _cascading_key("blocks", "player_id", "players.id"),
        _cascading_key("blocks", "blocked_id", "players.id"),
        sa.PrimaryKeyConstraint("player_id", "blocked_id", name="pk_blocks"),
    )
    op.create_index("ix_blocks_blocked_id", "blocks", ["blocked_id"])
    op.create_table(
        "race_changes",
        sa.Column("id", Serial, nullable=False),
        sa.Column("race_id", Key, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_race_changes"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "leases",
        sa.Column("id", Serial, nullable=False),
        sa.Column("renewed_at", sa.BigInteger()),
        sa.PrimaryKeyConstraint("id", name="pk_leases"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "connections",
        sa.Column("player_id", Key, nullable=False),
        sa.Column("race_id", Key, nullable=False),
        sa.Column("lease_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["lease_id"], ["leases.id"], name="fk_connections_lease_id"),
        sa.PrimaryKeyConstraint("player_id", "race_id", "lease_id", name="pk_connections"),
    )
    op.create_index("ix_connections_lease_id", "connections", ["lease_id"])


def _cascading_key(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [column], [target], name=f"fk_{table}_{column}", ondelete="CASCADE"
    )


def _add_partial_index(name: str, table: str, columns: str, where: str) -> None:
    condition = sa.text(where)
    op.create_index(
        name, table, columns.split(), sqlite_where=condition, postgresql_where=condition
    )
