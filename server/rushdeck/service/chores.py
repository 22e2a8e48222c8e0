"""What the worker process is asked to do. Each gives the same answer in any process."""

from functools import lru_cache

from rushdeck.bots import Bot, think_time_s
from rushdeck.domain import views
from rushdeck.domain.game import ENDINGS, RESIGN, opening
from rushdeck.domain.race import Deal
from rushdeck.protocol import Event, SeatAnalysis, Strength
from rushdeck.rules import VARIANTS, parse_move
from rushdeck.solver.analysis import analyse
from rushdeck.solver.proving import first_proven


def prove_one(variant: str, seeds: list[str]) -> Deal | None:
    proven = first_proven(VARIANTS[variant], seeds)
    if proven is None:
        return None
    return Deal(proven.seed, " ".join(move.text for move in proven.solution), proven.difficulty)


def analyse_seat(
    variant: str, deal: Deal, seat: int, events: list[Event], max_positions: int
) -> SeatAnalysis:
    moves = [parse_move(event.move) for event in events if event.move not in ENDINGS]
    known_win = [parse_move(text) for text in deal.solution.split()] if deal.solution else None
    found = analyse(opening(variant, deal.seed).position, moves, known_win, max_positions)
    line = None if found.line is None else [move.text for move in found.line]
    return SeatAnalysis(seat, found.verdict, found.last_winnable_n, line, found.proved_lost_n)


def bot_script(
    variant: str, seed: str, strength: Strength, played: list[Event], pace_key: str
) -> list[Event]:
    """A bot's whole game, which begins with what it has `played`.

    Seats never touch each other's cards, so nothing that happens in the race can change it.
    """
    script = list(played)
    for move in _bot_moves(variant, seed, strength, tuple(event.move for event in played)):
        n, at_ms = len(script) + 1, script[-1].at_ms if script else 0
        pause_s = think_time_s(strength, move, f"{pace_key}:{n}")
        script.append(Event(n, at_ms + round(pause_s * 1000), move))
    return script


@lru_cache(maxsize=16)  # A race may be full of bots of one strength.
def _bot_moves(variant: str, seed: str, strength: Strength, played: tuple[str, ...]) -> list[str]:
    bot, game = Bot(VARIANTS[variant], strength), opening(variant, seed)
    moves = []
    while game.status == "playing":
        move = bot.choose(views.board(game.position)) or RESIGN
        if game.n < len(played):
            move = played[game.n]  # The same, unless an older release began the game.
        else:
            moves.append(move)
        game = game.after(Event(game.n + 1, 0, move))
    return moves
