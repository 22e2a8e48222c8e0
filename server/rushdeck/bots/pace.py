"""How long a person might take over a move."""

from random import Random

_DRAW_S = 0.9
_PLACE_S = 1.2
_BUILD_S = 2.2
_TIME_FACTORS = {"easy": 1.3, "medium": 1.0, "hard": 0.8}
MIN_THINK_S = 0.3
MAX_THINK_S = 8.0


def think_time_s(strength: str, move: str | None, key: str) -> float:
    """The pause before `move`, where None is resigning.

    `key` seeds the random variation, such as "race:seat:n". The same key gives the same pause, so
    any process can work out when a bot's next move is due.
    """
    if move in ("d", "r"):
        usual_s = _DRAW_S
    else:
        usual_s = _PLACE_S if move and move.endswith("f") else _BUILD_S
    pause_s = usual_s * _TIME_FACTORS[strength] * Random(key).lognormvariate(0, 0.45)
    return min(max(pause_s, MIN_THINK_S), MAX_THINK_S)
