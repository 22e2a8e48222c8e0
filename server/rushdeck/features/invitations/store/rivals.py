"""The people whom a player has lately raced."""

from collections.abc import Collection

from sqlalchemy import Connection, Subquery, exists, select

from rushdeck.features.connections.store import shown_online
from rushdeck.features.invitations.tables import blocks
from rushdeck.features.players.tables import SHOWN_NAME, players
from rushdeck.features.races.tables import races, seats
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import Player, Rival

RACES_REMEMBERED = 200
GAMES_SEARCHED = 2000
"""Practice included, so that the search has a bound."""
MAX_RIVALS = 20


def rivals_among(conn: Connection, player_id: str, among: Collection[str]) -> set[str]:
    """Those who were in one of the player's latest races, if it has finished."""
    together = seats.c.race_id.in_(select(_latest_races(player_id).c.race_id))
    met = select(seats.c.player_id).where(together, seats.c.kind == "player")
    # Not in the query, where it would have the planner go through all of those players' seats.
    return set(conn.scalars(met.distinct())).intersection(among)


def recent_rivals(conn: Connection, player_id: str) -> list[Rival]:
    """Latest first, and only those who could be invited."""
    mine = _latest_races(player_id)
    is_blocked = exists().where(
        blocks.c.player_id == player_id, blocks.c.blocked_id == players.c.id
    )
    met = (
        select(players.c.id, SHOWN_NAME, players.c.bot)
        .add_columns(races.c.id, races.c.variant, races.c.finished_at)
        .select_from(mine)
        .join(races, races.c.id == mine.c.race_id)
        .join(seats, seats.c.race_id == mine.c.race_id)
        .join(players, players.c.id == seats.c.player_id)
        .where(seats.c.kind == "player", players.c.id != player_id, ~is_blocked)
        .where(players.c.deleted_at.is_(None), players.c.banned_at.is_(None))
        .order_by(races.c.finished_at.desc(), mine.c.id.desc(), seats.c.number)
    )
    found: dict[str, Rival] = {}
    with conn.execute(met.limit(RACES_REMEMBERED * 5)) as rows:
        for id_, name, bot, race_id, variant, at in rows:
            if id_ not in found and len(found) < MAX_RIVALS:
                found[id_] = Rival(Player(id_, name, bot), False, race_id, variant, to_datetime(at))
    for id_ in shown_online(conn, found):
        found[id_].online = True
    return list(found.values())


def _latest_races(player_id: str) -> Subquery:
    """Those that had another player."""
    theirs = seats.c.player_id == player_id, seats.c.kind == "player", seats.c.rank.is_not(None)
    latest = select(seats.c.id, seats.c.race_id).where(*theirs).order_by(seats.c.id.desc())
    games = latest.limit(GAMES_SEARCHED).correlate(None).subquery("latest_games")
    other = seats.alias("other")
    a_rival = select(other.c.id).where(
        other.c.race_id == games.c.race_id, other.c.id != games.c.id, other.c.kind == "player"
    )
    # Not EXISTS, which a planner may answer by going through every seat.
    shared = select(games).where(a_rival.limit(1).scalar_subquery().is_not(None))
    shared = shared.order_by(games.c.id.desc()).limit(RACES_REMEMBERED)
    return shared.correlate(None).subquery("latest_races")
