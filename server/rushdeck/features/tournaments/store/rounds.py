"""Moving a tournament on, one short transaction at a time. Any process may take any step."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from sqlalchemy import Connection, bindparam, exists, func, select, update

from rushdeck.features.deals.model import Deal
from rushdeck.features.deals.store import take_deal
from rushdeck.features.players.tables import SHOWN_NAME, players
from rushdeck.features.races.model import lifecycle as race_lifecycle
from rushdeck.features.races.store.shared_deals import tournament_deals
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.races.tables import races
from rushdeck.features.tournaments.model import lifecycle, repeats
from rushdeck.features.tournaments.model import races as round_races
from rushdeck.features.tournaments.model.tournament import Round, Tournament
from rushdeck.features.tournaments.store.games import add_race
from rushdeck.features.tournaments.store.read import HAS_ACCOUNT, IS_UNFINISHED, MAY_PLAY
from rushdeck.features.tournaments.store.write import add_tournament, editing, organising
from rushdeck.features.tournaments.tables import entrants, games, tournaments
from rushdeck.protocol import ErrorCode, Player, Refusal

_IS_LIVE = races.c.due_at.is_not(None)
_IN_PLAY = exists().where(races.c.tournament_id == tournaments.c.id, _IS_LIVE)
_DUE = (
    select(tournaments.c.id, tournaments.c.due_at)
    .where(tournaments.c.due_at.is_not(None), ~(tournaments.c.awaits_games & _IN_PLAY))
    .order_by(tournaments.c.due_at)
    .limit(bindparam("limit"))
)
_TO_DEAL = (
    select(tournaments.c.id)
    .where(tournaments.c.deal_due_at <= bindparam("now"))
    .order_by(tournaments.c.deal_due_at)
    .limit(bindparam("limit"))
)
_LIVE_RACE = select(races.c.id).where(races.c.tournament_id == bindparam("id"), _IS_LIVE).limit(1)
_LAST_SEATED = select(func.max(games.c.player_id)).where(
    games.c.tournament_id == bindparam("id"), games.c.round == bindparam("round")
)
_TO_SEAT = (
    select(players.c.id, SHOWN_NAME, players.c.bot)
    .join_from(entrants, tournaments)
    .join(players, players.c.id == entrants.c.player_id)
    .where(entrants.c.tournament_id == bindparam("id"), entrants.c.player_id > bindparam("after"))
    .where(MAY_PLAY, HAS_ACCOUNT)
    .order_by(entrants.c.player_id)
    .limit(bindparam("limit"))
)


class Next(Enum):
    """What the sweep does after a step."""

    STEP = auto()
    SCORE = auto()
    WAIT = auto()


def due_tournaments(conn: Connection, limit: int) -> list[tuple[str, int]]:
    """Ids and times, earliest first."""
    return [(id, at) for id, at in conn.execute(_DUE, {"limit": limit})]


def lacking_deals(conn: Connection, now: int, limit: int) -> list[str]:
    return list(conn.scalars(_TO_DEAL, {"now": now, "limit": limit}))


def postpone(conn: Connection, id: str, due_at: int) -> None:
    unfinished = update(tournaments).where(tournaments.c.id == id, tournaments.c.due_at < due_at)
    conn.execute(unfinished.values(due_at=due_at))


def deal_next_round(
    conn: Connection, id: str, proven: tuple[str, Deal] | None, keep_in_pool: int, now: int
) -> str | None:
    """Use `proven`, a variant's deal, or else the pool. Returns the variant if neither has one."""
    with editing(conn, id, now) as tournament:
        round, variant = tournament.upcoming, tournament.variant
        if round is None or round.deal:
            return None
        is_usable = proven is not None and proven[0] == variant
        deal = proven[1] if proven and is_usable else take_deal(conn, variant, keep=keep_in_pool)
        if deal is None:
            return variant
        round.deal = tournament_deals.add(conn, variant, deal, id, round.number)
    return None


def _require_previous_edition_over(conn: Connection, tournament: Tournament) -> None:
    """Each opening makes another edition, so starting them early could pile up any number."""
    previous = select(tournaments.c.id).filter_by(id=tournament.previous_id)
    if conn.scalar(previous.where(IS_UNFINISHED)):
        message = "The previous edition of this tournament is still running. End it first."
        raise Refusal(ErrorCode.ROUND_RUNNING, message)


@dataclass(frozen=True)
class RoundSteps:
    editor: RaceEditor
    clock: Callable[[], int]
    new_id: Callable[[], str]

    def start(self, conn: Connection, id: str, player_id: str, number: int | None) -> bool:
        """Open the next round now. False if it first needs a deal."""
        with organising(conn, id, player_id, now := self.clock()) as tournament:
            round = lifecycle.round_to_start(tournament, number)
            if round and round.number == 1:
                _require_previous_edition_over(conn, tournament)
            if round and round.deal:
                self._open(conn, tournament, round, now, now)
        return round is None or round.deal is not None

    def take_step(self, conn: Connection, id: str) -> Next:
        """Take the one step that is due, if any is."""
        with editing(conn, id, now := self.clock()) as tournament:
            due = lifecycle.due(tournament)
            if tournament.to_score:
                return Next.SCORE
            if due.at is None or due.at > now:
                return Next.WAIT
            if due.awaits_games and conn.scalar(_LIVE_RACE, {"id": id}):
                return Next.WAIT
            if running := tournament.running:
                self._continue(conn, tournament, running, now)
            elif (upcoming := tournament.upcoming) and upcoming.opens_at is not None:
                self._open(conn, tournament, upcoming, upcoming.opens_at, now)
            else:
                lifecycle.cancel(tournament, now)
        return Next.STEP

    def _open(
        self, conn: Connection, tournament: Tournament, round: Round, opens_at: int, now: int
    ) -> None:
        if round.number == 1 and tournament.repeat_days:
            previous = select(tournaments.c.entrants).filter_by(id=tournament.previous_id)
            was_played = bool(conn.scalar(previous))
            if following := repeats.next_edition(tournament, self.new_id(), was_played, now):
                add_tournament(conn, following)
                tournament.next_id = following.id
        lifecycle.open_round(tournament, round, opens_at, now)

    def _continue(self, conn: Connection, tournament: Tournament, round: Round, now: int) -> None:
        if round.phase == "seating":
            self._seat_table(conn, tournament, round, now)
        elif round.phase == "open":
            round.phase = "closed"
        elif race_id := conn.scalar(_LIVE_RACE, {"id": tournament.id}):
            self.editor.edit(conn, race_id, self.clock, race_lifecycle.cut_short)
        else:
            tournament_deals.unseal(conn, tournament.id, round.number)
            lifecycle.end_play(tournament, round)

    def _seat_table(self, conn: Connection, tournament: Tournament, round: Round, now: int) -> None:
        """In order of id, so that the last one seated shows any process where to go on."""
        size = round_races.table_size(tournament)
        after = conn.scalar(_LAST_SEATED, {"id": tournament.id, "round": round.number}) or ""
        found = conn.execute(_TO_SEAT, {"id": tournament.id, "after": after, "limit": size})
        seated = [Player(*row) for row in found if round.is_open(now)]
        if seated:
            table = round_races.table(self.new_id(), tournament, round, seated, now)
            add_race(conn, self.editor, table, now)
        if len(seated) < size:
            round.phase = "open"
