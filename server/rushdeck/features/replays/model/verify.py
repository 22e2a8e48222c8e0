"""Checking a replay from its seed alone, with the same fold as live play."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import lru_cache
from unicodedata import normalize

from rushdeck.features.races.model.game import ENDINGS, TIMEOUT, Game
from rushdeck.features.races.model.ranking import ranks
from rushdeck.protocol import Event, Race, Replay, Seat, SeatReplay
from rushdeck.rules import (
    DEAL_VERSION,
    VARIANTS,
    IllegalMove,
    MalformedMove,
    Variant,
    commitment,
    deal,
    parse_move,
)


class Fault(Exception):
    """The first thing found that does not hold."""


def verify_replay(
    replay: Replay,
    on_seat: Callable[[SeatReplay], object] | None = None,
    variants: Mapping[str, Variant] = VARIANTS,
) -> None:
    """Raise `Fault` unless the log bears out all that the race claims. `on_seat` shows progress."""
    race, start = replay.race, _opening(replay, _known_variant(replay.variant, variants))
    if race.status != "finished":
        raise Fault(f"The race is {race.status}, not finished.")
    _check_seating(replay)
    games = []
    for seat, log in zip(race.seats, replay.seats, strict=True):
        games.append(_play_log(start, log, limit_ms=race.time_limit_s * 1000))
        _check_result(seat, games[-1])
        if on_seat:
            on_seat(log)
    for seat, rank in zip(race.seats, ranks(games), strict=True):
        _compare(seat, "rank", seat.rank, rank)
    _check_clock(race, last_ms=max(game.at_ms for game in games))
    _check_solution(replay, start)


def verify_deal(
    variant_id: str,
    seed: str | None,
    promised: str,
    solution: list[str] | None,
    variants: Mapping[str, Variant],
) -> None:
    """Raise `Fault` unless the seed is that of the commitment, and the solution wins its deal."""
    variant = _known_variant(variant_id, variants)
    if seed is None or solution is None:
        raise Fault("Its seed or its solution is withheld.")
    _check_wins(_dealt(variant, _committed_seed(variant, seed, promised)), tuple(solution))


def _known_variant(id: str, variants: Mapping[str, Variant]) -> Variant:
    if id not in variants:
        advice = "Upgrade it, or give a link to the race, whose server has the rules."
        raise Fault(f"This version of Rushdeck knows no game {id[:40]!r}. {advice}")
    return variants[id]


@lru_cache(maxsize=16)  # Every attempt of a day or a round has the same deal.
def _dealt(variant: Variant, seed: str) -> Game:
    return Game(deal(variant, seed))


def _opening(replay: Replay, variant: Variant) -> Game:
    if replay.deal_version != DEAL_VERSION:
        raise Fault(f"This version of Rushdeck knows no deal version {replay.deal_version}.")
    if replay.seed is None:
        raise Fault("The seed is still secret, so nothing can be checked yet.")
    seed = _committed_seed(variant, replay.seed, replay.commitment)
    for field in ("variant", "seed", "commitment", "solution"):
        if getattr(replay, field) != getattr(replay.race, field):
            raise Fault(f"The replay and its race differ in their {field}.")
    return _dealt(variant, seed)


def _committed_seed(variant: Variant, saved: str, promised: str) -> str:
    """Some tools save an accented letter in its other Unicode form. The commitment tells which."""
    for seed in (saved, normalize("NFC", saved), normalize("NFD", saved)):
        if commitment(variant, seed) == promised:
            return seed
    hint = "" if saved.isascii() else " If saving the file changed its letters, check it by URL."
    raise Fault(f"The seed is not the one that the commitment was made to.{hint}")


def _check_seating(replay: Replay) -> None:
    race = replay.race
    numbers = [seat.seat for seat in race.seats]
    if numbers != [log.seat for log in replay.seats]:
        raise Fault("The logs are not those of the race's seats, one each and in order.")
    for seat, log in zip(race.seats, replay.seats, strict=True):
        for field in ("id", "name", "bot"):
            in_race, in_log = (str(getattr(part.player, field)) for part in (seat, log))
            if in_race != in_log:
                raise Fault(
                    f"Seat {seat.seat}: its player's {field} is {in_race[:40]!r} in the race, "
                    f"but {in_log[:40]!r} in its log."
                )
    if not numbers or numbers != sorted(set(numbers)):
        raise Fault("A race lists one seat or more, each once and in order.")
    if numbers[0] < 0 or numbers[-1] >= race.capacity:
        raise Fault(f"A seat's number is outside the race's {race.capacity} seats.")
    if len({seat.player.id for seat in race.seats}) < len(numbers):
        raise Fault("One player has two seats.")


def _play_log(game: Game, log: SeatReplay, limit_ms: int) -> Game:
    for event in log.events:
        try:
            _check_stamp(game, event, limit_ms)
            if event.move not in ENDINGS and parse_move(event.move).text != event.move:
                raise Fault("A log never writes a move that way.")
            game = game.after(event)
        except (Fault, IllegalMove, MalformedMove) as cause:
            where = f"Seat {log.seat}, event {game.n + 1} ({event.move[:20]!r})"
            raise Fault(f"{where}: {cause}") from cause
    if game.status == "playing":
        raise Fault(f"Seat {log.seat}: the log stops at event {game.n}, before the game's end.")
    return game


def _check_stamp(game: Game, event: Event, limit_ms: int) -> None:
    if event.n != game.n + 1:
        raise Fault(f"It is numbered {event.n}.")
    if event.at_ms < game.at_ms:
        raise Fault(f"Its time goes back from {game.at_ms} ms to {event.at_ms} ms.")
    if event.move == TIMEOUT and event.at_ms != limit_ms:
        raise Fault(f"It is at {event.at_ms} ms, but the time limit is at {limit_ms} ms.")
    if event.move != TIMEOUT and event.at_ms >= limit_ms:
        raise Fault(f"It is at {event.at_ms} ms, but time ran out at {limit_ms} ms.")


def _check_result(seat: Seat, game: Game) -> None:
    _compare(seat, "number of events", seat.n, game.n)
    _compare(seat, "status", seat.status, game.status)
    _compare(seat, "number of cards placed", seat.foundation, game.foundation)
    _compare(seat, "time in ms", seat.time_ms, game.time_ms)


def _compare(seat: Seat, what: str, claimed: object, found: object) -> None:
    if claimed != found:
        raise Fault(f"Seat {seat.seat}: its {what} is given as {claimed}, but play gives {found}.")


def _check_clock(race: Race, last_ms: int) -> None:
    start, end, finish = race.starts_at, race.ends_at, race.finished_at
    if not (start and end and finish and start.tzinfo and end.tzinfo and finish.tzinfo):
        raise Fault("A finished race has its start, end and finish, each with a time zone.")
    millisecond = timedelta(milliseconds=1)
    if (end - start) // millisecond != race.time_limit_s * 1000:
        raise Fault("The race's start and end are not its time limit apart.")
    if (finish - start) // millisecond != last_ms:
        raise Fault(f"The race's finish is not at its last event, {last_ms} ms after the start.")


def _check_solution(replay: Replay, start: Game) -> None:
    if replay.race.proven != (replay.solution is not None):
        raise Fault("The race's `proven` does not agree with whether it has a solution.")
    if replay.solution is not None:
        _check_wins(start, tuple(replay.solution))


@lru_cache(maxsize=1)  # Every attempt of a day has the same solution.
def _check_wins(game: Game, solution: tuple[str, ...]) -> None:
    for n, move in enumerate(solution, start=1):
        try:
            game = game.after(Event(n, 0, move))
        except (IllegalMove, MalformedMove) as cause:
            raise Fault(f"The solution, move {n} ({move[:20]!r}): {cause}") from cause
    if game.status != "won":
        raise Fault("The solution does not win.")
