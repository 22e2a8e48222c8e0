"""Races, their seats and the event log. `model.race` explains the columns."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from rushdeck.infra.db.schema import Key, Serial, metadata, partial_index

# A query can use a partial index only if it repeats the index's condition, with no parameter.
IS_RUNNING = "status = 'running'"
IS_UNNUMBERED = "status = 'finished' AND result_number IS NULL"
IS_UNFINISHED = "rank IS NULL AND NOT cancelled"
"""Of a seat. Moves write neither column, so they cost its index nothing."""
IS_RESERVED = "invited AND NOT cancelled"


races = Table(
    "races",
    metadata,
    Column("id", Key, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("variant", Key, nullable=False),
    Column("deal_version", Integer, nullable=False),
    Column("seed", Text, nullable=False),
    Column("solution", Text),
    Column("difficulty", Text),
    Column("custom_seed", Boolean, nullable=False),
    Column("hinted", Boolean, nullable=False, server_default=false()),
    Column("day", Date),
    Column("capacity", Integer, nullable=False),
    Column("time_limit_s", Integer, nullable=False),
    Column("countdown_s", Integer, nullable=False),
    Column("open", Boolean, nullable=False),
    Column("listed", Boolean, nullable=False),
    Column("rated", Boolean, nullable=False),
    Column("creator_id", Key, ForeignKey("players.id"), nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("active_at", BigInteger, nullable=False),
    Column("status", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("outage", Boolean, nullable=False),
    Column("starts_at", BigInteger),
    Column("ends_at", BigInteger),
    Column("finished_at", BigInteger),
    Column("moved_to", Key),
    Column("rematch_id", Key),
    Column("clock_shift_ms", BigInteger, nullable=False, server_default="0"),
    Column("rematch_of", Key),
    Column("title", Text),
    Column("titled_by", Key),
    Column("chosen_difficulty", Text),
    Column("host", Integer),
    Column("host_left_at", BigInteger),
    Column("cancel_reason", Text),
    Column("unrated_reason", Text),
    Column("has_departures", Boolean, nullable=False, server_default=false()),
    Column("tournament_id", Key),
    Column("round", Integer),
    # Its place among the public results, or 0 if it has none. Given some time after the finish.
    Column("result_number", BigInteger),
    # When a sweep should next look at the race. Null once it is finished or cancelled.
    Column("due_at", BigInteger),
    partial_index("ix_races_due", "due_at", where="due_at IS NOT NULL"),
    partial_index("ix_races_running", "kind", "starts_at", "id", where=IS_RUNNING),
    partial_index("ix_races_unnumbered", "finished_at", "id", where=IS_UNNUMBERED),
    partial_index("ix_races_results", "result_number", where="result_number IS NOT NULL"),
    partial_index(
        "ix_races_live_rounds",
        "tournament_id",
        "round",
        where="tournament_id IS NOT NULL AND due_at IS NOT NULL",
    ),
    partial_index("ix_races_titled", "titled_by", where="titled_by IS NOT NULL"),
    Index("ix_races_listed", "listed", "created_at", "id"),
    Index("ix_races_listed_status", "listed", "status", "created_at", "id"),
    Index("ix_races_creator", "creator_id", "status"),
)

seats = Table(
    "seats",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("race_id", Key, ForeignKey("races.id"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("player_id", Key, ForeignKey("players.id")),
    Column("invited", Boolean, nullable=False),
    Column("ready", Boolean, nullable=False),
    Column("status", Text, nullable=False),
    Column("n", Integer, nullable=False),
    Column("at_ms", Integer, nullable=False),
    Column("foundation", Integer, nullable=False),
    Column("time_ms", Integer, nullable=False),
    Column("rank", Integer),
    Column("seen_at", BigInteger),
    Column("socket_number", BigInteger, nullable=False),
    Column("strength", Text),
    Column("ghost_of", BigInteger),
    Column("acts_at", BigInteger),
    Column("flagged", Boolean, nullable=False),
    Column("struck", Boolean, nullable=False),
    Column("rating_before", Integer),
    Column("rating_after", Integer),
    Column("provisional", Boolean, nullable=False),
    Column("awaits_board", Boolean, nullable=False, server_default=false()),
    Column("invited_by", Key),
    Column("connected", Boolean),
    Column("present_at", BigInteger),
    Column("ended_by", Text),
    Column("missed_board_at", BigInteger),
    Column("cancelled", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("race_id", "number"),
    partial_index("ix_seats_unfinished", "player_id", "kind", "id", where=IS_UNFINISHED),
    Index("ix_seats_player", "player_id", "id"),
    partial_index("ix_seats_seen", "player_id", where="seen_at IS NOT NULL"),
    partial_index("ix_seats_acting", "acts_at", where="acts_at IS NOT NULL"),
    partial_index("ix_seats_reserved", "invited_by", where=IS_RESERVED),
    partial_index(
        "ix_seats_missed", "player_id", "missed_board_at", where="missed_board_at IS NOT NULL"
    ),
    # Processes cache seats by id, so the id of one that was left must not come round again.
    sqlite_autoincrement=True,
)

departures = Table(
    "departures",
    metadata,
    Column("race_id", Key, ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
    Column(
        "player_id", Key, ForeignKey("players.id", ondelete="CASCADE"), primary_key=True, index=True
    ),
    Column("position", Integer, nullable=False),
    Column("reason", Text, nullable=False),
)

# Sealed deals of which a moderator has opened a replay.
seen_deals = Table(
    "seen_deals",
    metadata,
    Column("player_id", Key, ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("commitment", Key, primary_key=True),
)

# A row for each new version of a race, kept for ten minutes.
race_changes = Table(
    "race_changes",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("race_id", Key, nullable=False),
    Column("at", BigInteger, nullable=False),
    sqlite_autoincrement=True,
)

events = Table(
    "events",
    metadata,
    Column("seat_id", BigInteger, ForeignKey("seats.id"), primary_key=True),
    Column("n", Integer, primary_key=True),
    Column("at_ms", Integer, nullable=False),
    # Derived, so that a watcher's gap can be filled without playing the game through.
    Column("foundation", SmallInteger, nullable=False),
    Column("move", Text, nullable=False),
    sqlite_with_rowid=False,
)


# One row: the last heartbeat, when some process was last able to commit.
heartbeat = Table(
    "pulse",  # A released name.
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("beat_at", BigInteger, nullable=False),
    Column("clock_shift_ms", BigInteger, nullable=False, server_default="0"),
)
