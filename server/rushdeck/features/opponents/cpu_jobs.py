"""What the CPU worker does for a bot. It gives the same answer in any process."""

from functools import lru_cache

from rushdeck.bots import Bot, think_time_s
from rushdeck.features.races.model import views
from rushdeck.features.races.model.game import RESIGN, opening
from rushdeck.protocol import Event, Strength
from rushdeck.rules import VARIANTS


def plan_bot_game(
    variant: str, seed: str, strength: Strength, played: list[Event], pace_key: str
) -> list[Event]:
    """A bot's whole game, which begins with what it has `played`.

    Seats never touch each other's cards, so nothing that happens in the race can change it.
    """
    plan = list(played)
    for move in _bot_moves(variant, seed, strength, tuple(event.move for event in played)):
        n, at_ms = len(plan) + 1, plan[-1].at_ms if plan else 0
        pause_s = think_time_s(strength, move, f"{pace_key}:{n}")
        plan.append(Event(n, at_ms + round(pause_s * 1000), move))
    return plan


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
