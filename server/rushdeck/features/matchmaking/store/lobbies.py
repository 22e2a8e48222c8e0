"""The queue, which is a set of lobbies in the database, so that every process serves the same one.

A queue's lock is taken before its lobbies' own.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    and_,
    bindparam,
    delete,
    insert,
    or_,
    select,
)

from rushdeck.features.deals.model import Deal
from rushdeck.features.deals.store import take_reserved_deal
from rushdeck.features.matchmaking.model import Queue, Waiting, choices, next_merger
from rushdeck.features.matchmaking.store.cooldowns import require_no_cooldown
from rushdeck.features.matchmaking.tables import queue as queued
from rushdeck.features.players.tables import players
from rushdeck.features.races.model import attendance, lifecycle, lobby
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.features.races.store.read import load_race
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.races.tables import races, seats
from rushdeck.features.ratings.store import pair_may_be_rated, skill_of
from rushdeck.infra.common.days import day_of
from rushdeck.infra.db.advisory_locks import lock_name
from rushdeck.protocol import ErrorCode, Player, Refusal
from rushdeck.rules import VARIANTS


def _its_race(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Not a join or EXISTS, which a planner may answer by going through every race ever played."""
    fits = select(and_(*conditions)).where(races.c.id == queued.c.race_id)
    return fits.correlate(queued).scalar_subquery()


_IN_QUEUE = [queued.c[name] == bindparam(name) for name in Queue._fields]
_HAS_UNFIT_SEAT = (
    select(seats.c.id)
    .join_from(seats, players)
    .where(seats.c.race_id == queued.c.race_id)
    .where(or_(seats.c.connected.is_(False), players.c.bot != queued.c.bots))
    .correlate(queued)
    .limit(1)
    .scalar_subquery()
    .is_not(None)
)
"""As `_is_unfit`."""
_LOBBIES = select(queued, _HAS_UNFIT_SEAT.label("has_unfit_seat")).where(
    _its_race(races.c.status == "waiting", races.c.starts_at.is_(None))
)
_ITS_LOBBIES = _LOBBIES.where(*_IN_QUEUE)
_FORGET_STARTED = delete(queued).where(*_IN_QUEUE, _its_race(races.c.starts_at.is_not(None)))
_ABANDONED = (
    select(queued.c.race_id)
    .where(queued.c.variant == bindparam("variant"), _its_race(races.c.status == "cancelled"))
    .limit(1)
    .with_for_update(skip_locked=True)
)
_DEQUEUE = delete(queued).where(queued.c.race_id == bindparam("race_id"))
_WATCHED = select(seats.c.race_id).where(
    seats.c.player_id == bindparam("player_id"), seats.c.seen_at.is_not(None)
)


def find_race(
    conn: Connection,
    editor: RaceEditor,
    queue: Queue,
    player: Player,
    race_id: str,
    clock: Callable[[], int],
    only_new: bool = False,
    avoided: Collection[str] = (),
) -> Race:
    """Seat the player, if they are not, in a lobby whose id is not in `avoided`.

    `race_id` is for a new lobby, should none suit.
    """
    lock_name(conn, f"match {player.id}")
    seated = _live_match(conn, editor, player.id, clock())
    if seated is None:
        require_no_cooldown(conn, player.id, clock())
        return _place(conn, editor, queue, player, race_id, clock, avoided)
    is_same_search = seated.is_lobby and (seated.variant, seated.capacity) == queue[:2]
    if only_new and not is_same_search:
        doing = "searching for" if seated.is_lobby else "in"
        message = f"You are already {doing} a match of {VARIANTS[seated.variant].name}."
        raise Refusal(ErrorCode.RACE_STARTED, message)
    own = _queue_of(conn, seated)
    if own is None or not _is_unfit(seated, seated.require_seat(player.id), own):
        return seated
    with editor.editing(conn, seated.id, clock()) as race:
        attendance.note_request(race, player.id, clock())
        seat = race.seat_of(player.id)
        if not (race.is_lobby and seat and seat.player and seat.player.bot != own.bots):
            return race
        fitting = own._replace(bots=seat.player.bot)
        new = _place(conn, editor, fitting, seat.player, race_id, clock, avoided)
        if len(race.seats) > 1:
            lobby.unseat(race, seat, None, clock())
        else:
            lifecycle.cancel(race, clock(), "moved", moved_to=new.id)
    return new


def search_of(conn: Connection, player_id: str) -> Queue | None:
    """The queue that the player waits in."""
    for race_id in conn.scalars(_WATCHED, {"player_id": player_id}).all():
        if queue := _queue_of(conn, load_race(conn, race_id)):
            return queue
    return None


def _place(
    conn: Connection,
    editor: RaceEditor,
    queue: Queue,
    player: Player,
    race_id: str,
    clock: Callable[[], int],
    avoided: Collection[str],
) -> Race:
    rating = skill_of(conn, player.id, queue.variant).rating
    _lock(conn, queue)
    now = clock()
    for waiting in choices(queue, _lobbies_of(conn, queue, avoided), rating, now):
        with editor.editing(conn, waiting.race_id, now) as race:
            if _is_open(race, queue):
                _seat(conn, race, queue, player, now)
        if race.seat_of(player.id):
            return race
    return _open_lobby(conn, editor, queue, player, rating, race_id, now)


def split_queues(conn: Connection) -> dict[Queue, list[Waiting]]:
    """The rated queues that have more than one lobby, each with those that can be paired."""
    lobbies = defaultdict(list)
    for row in conn.execute(_LOBBIES):
        lobbies[Queue(row.variant, row.seats, row.bots)].append(row)
    return {
        queue: _pairable(queue, rows)
        for queue, rows in lobbies.items()
        if queue.is_rated and len(rows) > 1
    }


def merge_nearest(
    conn: Connection,
    editor: RaceEditor,
    queue: Queue,
    clock: Callable[[], int],
    avoided: Collection[str],
) -> bool:
    """Move one lone player into another's lobby. Return whether there may be more to do."""
    _lock(conn, queue)
    now = clock()
    merger = next_merger(_lobbies_of(conn, queue, avoided), now)
    if merger is None:
        return False
    for race_id in sorted(waiting.race_id for waiting in merger):
        load_race(conn, race_id, lock=True)
    earlier, later = merger
    with (
        editor.editing(conn, earlier.race_id, now) as kept,
        editor.editing(conn, later.race_id, now) as left,
    ):
        mover = left.seats[0].player if _is_open(left, queue) else None
        if _is_open(kept, queue) and mover:
            _seat(conn, kept, queue, mover, now)
            lifecycle.cancel(left, now, "moved", moved_to=kept.id)
    return True


def _live_match(conn: Connection, editor: RaceEditor, player_id: str, now: int) -> Race | None:
    for race_id in conn.scalars(_WATCHED, {"player_id": player_id}).all():
        race = load_race(conn, race_id)
        if race.moved_to:  # Merged since the statement before.
            race = load_race(conn, race.moved_to)
        if race.has_started and now >= (race.ends_at or 0):  # A sweep may be late to its deadline.
            with editor.editing(conn, race.id, now) as race:
                pass
        seat = race.seat_of(player_id)
        if seat and not seat.has_ended and race.status != "cancelled":
            return race
    return None


def _queue_of(conn: Connection, race: Race) -> Queue | None:
    bots = conn.scalar(select(queued.c.bots).where(queued.c.race_id == race.id))
    return Queue(race.variant, race.capacity, bots) if race.is_lobby and bots is not None else None


def _is_unfit(race: Race, seat: Seat, queue: Queue) -> bool:
    """Its player has closed their socket, or has become a bot since they queued."""
    return attendance.has_hung_up(race, seat) or bool(seat.player and seat.player.bot != queue.bots)


def _is_open(race: Race, queue: Queue) -> bool:
    """A lone player who is unfit keeps their lobby, in case they come back."""
    return race.is_lobby and not (queue.is_rated and _is_unfit(race, race.seats[0], queue))


def _seat(conn: Connection, race: Race, queue: Queue, player: Player, now: int) -> None:
    if len(race.seats) + 1 == race.capacity:
        race.seats = [seat for seat in race.seats if not _is_unfit(race, seat, queue)]
    lobby.seat_player(race, player, now)
    if not race.is_lobby:
        race.rated = race.rated and pair_may_be_rated(conn, race, day_of(now))
        conn.execute(_DEQUEUE, {"race_id": race.id})


def _open_lobby(
    conn: Connection,
    editor: RaceEditor,
    queue: Queue,
    player: Player,
    rating: int,
    race_id: str,
    now: int,
) -> Race:
    deal = _abandoned_deal(conn, queue.variant) or take_reserved_deal(conn, queue.variant)
    race = Race(
        id=race_id,
        kind="match",
        variant=queue.variant,
        capacity=queue.seats,
        rated=queue.is_rated,
        creator_id=player.id,
        created_at=now,
        active_at=now,
        **deal._asdict(),
    )
    lobby.seat_player(race, player, now)
    editor.add(conn, race, now)
    # A lobby that its players started with seats to spare has left its row behind.
    conn.execute(_FORGET_STARTED, queue._asdict())
    conn.execute(insert(queued), Waiting(now, race.id, rating)._asdict() | queue._asdict())
    return race


def _abandoned_deal(conn: Connection, variant: str) -> Deal | None:
    """Nobody saw a cancelled lobby's cards. Using them keeps leavers from draining the pool."""
    race_id = conn.scalar(_ABANDONED, {"variant": variant})
    if race_id is None:
        return None
    conn.execute(_DEQUEUE, {"race_id": race_id})
    cancelled = load_race(conn, race_id)
    return Deal(cancelled.seed, cancelled.solution, cancelled.difficulty)


def _lobbies_of(conn: Connection, queue: Queue, avoided: Collection[str]) -> list[Waiting]:
    rows = conn.execute(_ITS_LOBBIES, queue._asdict())
    return _pairable(queue, (row for row in rows if row.race_id not in avoided))


def _pairable(queue: Queue, rows: Iterable[Row[Any]]) -> list[Waiting]:
    return [
        Waiting(row.since, row.race_id, row.rating)
        for row in rows
        if not (queue.is_rated and row.has_unfit_seat)
    ]


def _lock(conn: Connection, queue: Queue) -> None:
    lock_name(conn, f"queue {queue.variant} {queue.seats} {queue.bots}")
