"""Tournaments, their rounds and their entrants. `model` explains the columns."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Integer, Table, Text, false

from rushdeck.infra.db.schema import Key, Serial, metadata, partial_index


def _tournament_id() -> Column[str]:
    return Column("tournament_id", Key, ForeignKey("tournaments.id"), primary_key=True)


tournaments = Table(
    "tournaments",
    metadata,
    Column("id", Key, primary_key=True),
    Column("name", Text, nullable=False),
    Column("variant", Key, nullable=False),
    Column("organiser_id", Key, ForeignKey("players.id"), nullable=False),
    Column("club_id", Key, ForeignKey("clubs.id")),
    Column("status", Text, nullable=False),
    Column("break_s", Integer),
    Column("drop_worst", Integer, nullable=False),
    Column("listed", Boolean, nullable=False),
    Column("approval", Boolean, nullable=False),
    Column("repeat_days", Integer),
    Column("time_zone", Text),
    Column("first_id", Key),
    Column("previous_id", Key),
    Column("next_id", Key),
    Column("unplayed_editions", Integer, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("finished_at", BigInteger),
    Column("entrants", Integer, nullable=False),
    Column("pending", Integer, nullable=False),
    Column("departed", Integer, nullable=False, server_default="0"),
    Column("revision", Integer, nullable=False),
    # When it finished, or else when it opens. Lists are in this order.
    Column("list_at", BigInteger, nullable=False),
    # When a sweep should next look at it. Null once nothing is left to do.
    Column("due_at", BigInteger),
    # It is due only when none of its races is live.
    Column("awaits_games", Boolean, nullable=False),
    # When its next round should get a deal. Null if it has one.
    Column("deal_due_at", BigInteger),
    partial_index("ix_tournaments_deal_due", "deal_due_at", where="deal_due_at IS NOT NULL"),
    partial_index("ix_tournaments_due", "due_at", where="due_at IS NOT NULL"),
    Index("ix_tournaments_listed", "listed", "status", "list_at", "id"),
    Index("ix_tournaments_club", "club_id", "status", "list_at", "id"),
    Index("ix_tournaments_series", "first_id", "status"),
    Index("ix_tournaments_organiser", "organiser_id", "status"),
)

rounds = Table(
    "rounds",
    metadata,
    _tournament_id(),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("planned_at", BigInteger),
    Column("planned_local", BigInteger),
    Column("window_s", Integer),
    Column("time_limit_s", Integer, nullable=False),
    Column("qualify", Integer),
    Column("phase", Text, nullable=False),
    Column("opens_at", BigInteger),
    Column("starts_at", BigInteger),
    Column("closes_at", BigInteger),
    Column("ended_at", BigInteger),
    Column("is_stale", Boolean, nullable=False),
)

entrants = Table(
    "entrants",
    metadata,
    _tournament_id(),
    Column("player_id", Key, ForeignKey("players.id"), primary_key=True),
    Column("status", Text, nullable=False),
    Column("joined_at", BigInteger, nullable=False),
    Column("out_after", Integer),
    # The rest is derived from the games of the rounds up to `scored_through`.
    Column("scored_through", Integer, nullable=False),
    Column("points", Integer, nullable=False),
    Column("foundation", Integer, nullable=False),
    Column("time_ms", BigInteger, nullable=False),
    Column("weakest_points", Integer, nullable=False),
    Column("weakest_foundation", Integer, nullable=False),
    Column("weakest_time_ms", Integer, nullable=False),
    Column("won", Boolean, nullable=False),
    Index("ix_entrants_order", "tournament_id", "status", "joined_at", "player_id"),
    Index("ix_entrants_player", "player_id", "status"),
)

# Which seat is each entrant's one game of a round.
games = Table(
    "round_games",
    metadata,
    _tournament_id(),
    Column("round", Integer, primary_key=True, autoincrement=False),
    Column("player_id", Key, ForeignKey("players.id"), primary_key=True),
    Column(
        "seat_id",
        BigInteger,
        ForeignKey("seats.id", ondelete="CASCADE"),
        nullable=False,
        unique=True,
    ),
    # The seat is struck, and only by the organiser, who may therefore undo it.
    Column("struck_by_organiser", Boolean, nullable=False, server_default=false()),
    # Derived, once the round is over.
    Column("points", Integer, nullable=False),
    Index("ix_round_games_player", "player_id", "tournament_id", "round"),
)

commentators = Table(
    "commentators",
    metadata,
    _tournament_id(),
    Column("player_id", Key, ForeignKey("players.id"), primary_key=True, index=True),
    Column("active", Boolean, nullable=False),
)

announcements = Table(
    "announcements",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("tournament_id", Key, ForeignKey("tournaments.id"), nullable=False, index=True),
    Column("author_id", Key, ForeignKey("players.id"), nullable=False, index=True),
    Column("text", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
)
