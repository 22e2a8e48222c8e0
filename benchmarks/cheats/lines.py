"""Which moves simulated players make."""

from collections.abc import Callable
from random import Random

from rushdeck.bots.greedy import greedy_move
from rushdeck.features.races.model.game import Game
from rushdeck.features.races.model.views import game_board
from rushdeck.rules import IllegalMove, Move, MoveKind, Position, legal_moves, parse_move, play
from rushdeck.rules.moves import DRAW, TRANSFERS, UNDO
from rushdeck.rules.variants import PILE_COUNT
from rushdeck.solver.blind import BlindPlayer
from rushdeck.solver.weights import blind_weights

MAX_MOVES = 600
TASTE = 0.3
"""How far each player's valuation of a position strays from the bot's."""


def own_line(start: Position, random: Random, *, strong: bool = False) -> list[Move]:
    """A player who sees no hidden card, plans a few moves ahead, and slips now and then."""
    width = random.choice((24, 64) if strong else (3, 8, 24, 64))
    weights = blind_weights(start.variant).perturbed(random, TASTE)
    player = BlindPlayer(start.variant, width, weights)
    slips = random.uniform(0.01, 0.08)
    return _played(start, lambda seen: [move for move, _ in player.plan(seen)], slips, random)


def beginners_line(start: Position, random: Random) -> list[Move]:
    """A player who makes the obvious move nearly every time, and so resembles others."""

    def obvious(seen: Position) -> list[Move]:
        move = greedy_move(seen.variant, game_board(Game(seen, n=1)))
        return [parse_move(move)] if move else []

    return _played(start, obvious, random.uniform(0.03, 0.15), random)


def _played(
    position: Position, plan: Callable[[Position], list[Move]], slips: float, random: Random
) -> list[Move]:
    """A program breaks every tie the same way. People do not, so each plan looks over the piles in
    a new order, and makes its independent moves in any order."""
    line = list[Move]()
    while len(line) < MAX_MOVES:
        order = random.sample(range(PILE_COUNT), PILE_COUNT)
        seen = position._replace(tableau=tuple(position.tableau[pile] for pile in order))
        moves = [_at_piles(move, order) for move in plan(seen)]
        if not moves:
            break
        for at in range(len(moves) - 1):
            pair = moves[at : at + 2]
            may_swap = DRAW not in pair and random.random() < 0.5
            if may_swap and _is_same(after(position, moves[:at]), pair, pair[::-1]):
                moves[at : at + 2] = pair[::-1]
        moves = _slip(position, random) if random.random() < slips else moves
        position, line = after(position, moves), line + moves
    return line


def _at_piles(move: Move, order: list[int]) -> Move:
    if move.kind is not MoveKind.TRANSFER:
        return move
    source, target = (order[place] if place >= 0 else place for place in (move.source, move.target))
    return TRANSFERS[source, target, move.size]


def good_line(start: Position, random: Random, tries: int = 12) -> list[Move]:
    """A strong player's first win, or else their best try: a result worth cheating for."""
    best = list[Move]()
    for _ in range(tries):
        line = own_line(start, random, strong=True)
        best = max(best, line, key=lambda moves: after(start, moves).placed)
        if after(start, best).is_won:
            break
    return best


def scouts_line(start: Position, random: Random) -> list[Move]:
    """One pass through the stock, or nearly, with a few cards moved on the way."""
    position, line, unseen = start, list[Move](), random.randrange(6)
    while len(position.stock) > unseen:
        move = random.choice(legal_moves(position)) if random.random() < 0.1 else DRAW
        position, line = play(position, move), [*line, move]
    return line


def disguised(start: Position, line: list[Move], random: Random) -> list[Move]:
    """The line with 3 to 10 changes, and a different ending if that does as well."""
    line, changes = list(line), random.randint(3, 10)
    for at in random.sample(range(len(line) - 1), len(line) - 1):
        if not changes or UNDO in line[at : at + 3]:
            continue
        if changed := _changed(after(start, line[:at]), line[at : at + 2], random):
            line[at : at + 2], changes = changed, changes - 1
    kept = line[: round(len(line) * random.uniform(0.85, 1))]
    ending = kept + own_line(after(start, kept), random, strong=True)
    return ending if after(start, ending).placed >= after(start, line).placed else line


def after(position: Position, moves: list[Move]) -> Position:
    for move in moves:
        position = play(position, move)
    return position


def _slip(position: Position, random: Random) -> list[Move]:
    """Overlook a move and draw, or try any move and perhaps take it back."""
    move = (
        DRAW if position.stock and random.random() < 0.5 else random.choice(legal_moves(position))
    )
    return [move, UNDO] if play(position, move).undo and random.random() < 0.5 else [move]


def _changed(position: Position, pair: list[Move], random: Random) -> list[Move] | None:
    """Other moves to the same position: the two swapped, or a detour before them."""
    detour = random.choice(legal_moves(position))
    there_and_back = [[detour, back, *pair] for back in legal_moves(play(position, detour))]
    undone = [[detour, UNDO, *pair]] if random.random() < 0.1 else []
    others = (moves for moves in (pair[::-1], *there_and_back, *undone) if moves != pair)
    return next((moves for moves in others if _is_same(position, pair, moves)), None)


def _is_same(position: Position, moves: list[Move], others: list[Move]) -> bool:
    try:
        reached = after(position, others)
    except IllegalMove:
        return False
    return reached._replace(undo=None) == after(position, moves)._replace(undo=None)
