"""Everything that is sent about a race is built here, field by field, for its viewer.

A viewer is a player's id, or None for anybody.
"""

from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache

from rushdeck import protocol
from rushdeck.features.players.model.names import bot_name
from rushdeck.features.races.model import attendance, hosting, seal
from rushdeck.features.races.model.game import Game
from rushdeck.features.races.model.race import Race, Seat, SeatEvent
from rushdeck.features.races.model.ranking import places, ranks
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import Refusal
from rushdeck.rules import Position, legal_moves
from rushdeck.solver.advice import finishing_moves, is_stuck


def board(position: Position) -> protocol.Board:
    """What the position's own player sees."""
    finish = finishing_moves(position)
    return protocol.Board(
        [protocol.Pile(len(down), up) for down, up in position.tableau],
        position.foundations,
        position.waste,
        len(position.stock),
        position.pass_number,
        [move.text for move in legal_moves(position)],
        position.undo is not None,
        is_stuck(position),
        [move.text for move in finish] if finish else None,
    )


_first_board = lru_cache(maxsize=256)(board)
"""Every seat of a race, or of a round, is sent the same one at the same moment."""


def game_board(game: Game) -> protocol.Board:
    """A game that has ended offers nothing more to do, though its position might."""
    view = board(game.position) if game.n else _first_board(game.position)
    if game.status != "playing":
        view.can_undo, view.finish = False, None
    return view


def board_at(game: Game | None) -> protocol.BoardAt:
    """`game` is None before the start, when nobody sees a card."""
    return protocol.BoardAt(game.n, game_board(game)) if game else protocol.BoardAt(0, None)


def seat_board(number: int, game: Game) -> protocol.SeatBoard:
    return protocol.SeatBoard(number, game.n, game_board(game))


def ack(move: str, game: Game) -> protocol.Ack:
    return protocol.Ack(game.n, move, game.at_ms, game.status, game_board(game))


def rejected(n: int, refusal: Refusal, game: Game | None) -> protocol.Rejected:
    true = board_at(game)
    return protocol.Rejected(n, refusal.code, refusal.message, true.n, true.board)


def progress(race: Race, event: SeatEvent, game: Game | None) -> protocol.Progress:
    """What rivals and spectators learn of an event. `game` is the one after it."""
    view = protocol.Progress(event.seat, event.n, event.at_ms, event.foundation, event.status)
    if race.open and game:
        view.move, view.board = event.move, game_board(game)
    return view


def own_progress(event: SeatEvent, game: Game) -> protocol.Progress:
    """An event as the seat's read-only sockets learn of it. `game` is the one after it."""
    seat, n, at_ms, move, foundation, status = event
    return protocol.Progress(seat, n, at_ms, foundation, status, move, game_board(game))


def state(
    race: Race,
    viewer: str | None,
    own: Game | None,
    boards: list[protocol.SeatBoard],
    now: int,
    shown: protocol.Race | None = None,
) -> protocol.State:
    """`own` is the viewer's game; `boards` are all seats', and are sent only in an open race.

    `shown` is the viewer's `summary`, if the caller has it already.
    """
    seat = race.seat_of(viewer)
    mine = board_at(own if seat and race.has_started else None)
    view = protocol.State(
        shown or summary(race, viewer),
        seat.number if seat else None,
        mine.n,
        mine.board,
        to_datetime(now),
    )
    if race.open and race.has_started:
        view.boards = boards
    return view


def summary(race: Race, viewer: str | None) -> protocol.Race:
    deal, own, host = seal.disclose(race), race.seat_of(viewer), hosting.host_of(race)
    ranked = places(race.seats) if race.has_started else [None] * len(race.seats)
    return protocol.Race(
        id=race.id,
        version=race.version,
        kind=race.policy.sent_as,
        variant=race.variant,
        status=race.status,
        capacity=race.capacity,
        time_limit_s=race.time_limit_s,
        countdown_s=race.countdown_s,
        open=race.open,
        listed=race.listed,
        rated=race.rated,
        outage=race.outage,
        custom_seed=race.custom_seed,
        proven=race.solution is not None,
        difficulty=race.difficulty,
        day=race.day,
        commitment=deal.commitment,
        seed=deal.seed,
        solution=deal.solution,
        created_at=to_datetime(race.created_at),
        starts_at=moment(race.starts_at),
        ends_at=moment(race.ends_at),
        finished_at=moment(race.finished_at),
        moved_to=race.moved_to,
        rematch=race.rematch_id if own else None,
        seats=[_seat(race, seat, rank, own) for seat, rank in zip(race.seats, ranked, strict=True)],
        title=race.title,
        host=host.number if host else None,
        closes_at=closes_at(race, own),
        off_list=hosting.is_off_list(race),
        cancel_reason=race.cancel_reason,
        departed=[
            protocol.Departure(*gone) for gone in race.departures if own or gone.player.id == viewer
        ],
        rematch_of=race.rematch_of if own else None,
        chosen_difficulty=race.chosen_difficulty,
        unrated_reason=_unrated_reason(race),
        tournament_id=race.tournament_id,
        round=race.round,
        hinted=race.hinted,
    )


def closes_at(race: Race, own: Seat | None) -> datetime | None:
    """`own` is the viewer's seat. Left out where it would tell when a hidden host went."""
    host = hosting.host_of(race)
    is_hidden = host and host.hides_presence and host is not own and hosting.needs_host(race)
    return to_datetime(hosting.closes_at(race)) if race.is_lobby and not is_hidden else None


def audience(race: Race, viewer: str | None) -> str | bool | None:
    """Viewers with the same audience get the same `summary`."""
    own = race.seat_of(viewer)
    if (own and own.hides_presence) or race.departure_of(viewer):
        return viewer
    return own is not None


def replay(
    race: Race, viewer: str | None, logs: Mapping[int, list[protocol.Event]]
) -> protocol.Replay:
    """`logs` are by seat number. An unsealed replay is the same for every viewer."""
    seal.require_replayable(race, viewer)
    return _replay(race, seal.disclose(race).seed, logs)


def replay_for_review(race: Race, logs: Mapping[int, list[protocol.Event]]) -> protocol.Replay:
    """For a moderator who has opened it. The solution stays sealed."""
    return _replay(race, seal.disclose_for_review(race), logs)


def _replay(
    race: Race, seed: str | None, logs: Mapping[int, list[protocol.Event]]
) -> protocol.Replay:
    public = summary(race, None)
    for seat, rank in zip(public.seats, ranks(race.seats), strict=True):
        seat.rank = rank  # Before any strike, so that the log alone bears it out.
    return protocol.Replay(
        race=public,
        variant=race.variant,
        deal_version=race.deal_version,
        seed=seed,
        commitment=public.commitment,
        solution=public.solution,
        seats=[
            protocol.SeatReplay(seat.seat, seat.player, logs.get(seat.seat, []))
            for seat in public.seats
        ],
    )


def _unrated_reason(race: Race) -> str | None:
    if race.rated or not race.policy.rateable:
        return None
    if race.capacity > 2:
        return "seats"
    return "outage" if race.outage else race.unrated_reason or "pair_limit"


def _connected(race: Race, seat: Seat, own: Seat | None) -> bool | None:
    if race.is_over:
        return False
    if seat.kind != "player":
        return True
    return None if seat.hides_presence and seat is not own else bool(seat.connected)


def _seat(race: Race, seat: Seat, rank: int | None, own: Seat | None) -> protocol.Seat:
    """`own` is the viewer's. Rivals see who is away despite any setting, since they may claim."""
    shows_absence = own is not None or not seat.hides_presence
    rating = None
    if seat.rating_before is not None and seat.rating_after is not None:
        rating = protocol.RatingChange(seat.rating_before, seat.rating_after, seat.provisional)
    return protocol.Seat(
        seat=seat.number,
        player=occupant(seat),
        ready=seat.ready,
        status=seat.status,
        n=seat.n,
        foundation=seat.foundation,
        time_ms=seat.time_ms,
        rank=rank,
        kind=seat.kind,
        strength=seat.strength,
        flagged=seat.flagged,
        struck=seat.struck,
        rating=rating,
        invited=seat.invited,
        connected=_connected(race, seat, own),
        away_since=moment(attendance.away_since(race, seat) if shows_absence else None),
        claimable_at=moment(attendance.claimable_at(race, seat) if shows_absence else None),
        ended_by=seat.ended_by if seat.has_ended else None,
    )


def occupant(seat: Seat) -> protocol.Player:
    """Bots and ghosts get ids of their own, so that a player who races their ghost is one seat."""
    if seat.player and seat.kind == "player":
        return seat.player
    name = seat.player.name if seat.player else bot_name(seat.strength)
    return protocol.Player(f"{seat.kind}-{seat.number}", name, bot=True)


def moment(unix_ms: int | None) -> datetime | None:
    return None if unix_ms is None else to_datetime(unix_ms)
