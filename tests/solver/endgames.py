"""Small random endgames, and brute force that knows only the real rules."""

import itertools
from dataclasses import replace

from rushdeck.rules import Pile, Position, legal_moves, play
from rushdeck.rules.cards import RANKS, SUITS
from tests.support.positions import GOLD, THIEVES

INVENTED = [
    replace(
        GOLD, id=f"{building}-{runs}-{empty}", building=building, moves_runs=runs, empty_pile=empty
    )
    for building, runs, empty in itertools.product(
        ("alternate_colours", "same_suit"), (True, False), ("king", "any")
    )
    if (building, runs, empty) != (GOLD.building, True, "king")
]
EVERY_KIND = [GOLD, THIEVES, *INVENTED]


class TooBig(Exception):
    pass


def endgame(variant, random, *, stock=True, face_down=True):
    """The last cards of a game in two to five piles, with the low ones tending to lie deep.

    Where any card may fill an empty pile, the other piles would win every such game. So each
    holds a spare ace, which takes nothing and has nowhere to go.
    """
    heights = [13] * 8
    slots = random.sample(range(8), random.randint(2, 5))
    for _ in range(random.randint(8, 16)):
        slot = random.choice(slots)
        heights[slot] = max(2, heights[slot] - 1)
    cards = [
        RANKS[rank] + SUITS[slot // 2] for slot in range(8) for rank in range(heights[slot], 13)
    ]
    cards.sort(key=lambda card: RANKS.index(card[0]) + random.gauss(0, 2))
    piles, waste, undrawn = [[] for _ in range(random.randint(2, 5))], [], []
    for card in cards:
        random.choice([*piles, waste, *[undrawn] * stock]).append(card)
    piles += [["AC"] if variant.empty_pile == "any" else []] * (10 - len(piles))

    tableau = []
    for pile in piles:
        hides = pile and face_down and variant.face_up == "top"
        down = random.randrange(len(pile)) if hides else 0
        tableau.append(Pile(tuple(pile[:down]), tuple(pile[down:])))
    passes = len(variant.draws)
    pass_number = random.randint(1, passes) if stock else passes
    return Position(
        variant, tuple(tableau), tuple(heights), tuple(waste), tuple(undrawn), pass_number
    )


def can_reach(start, is_goal, allowed=lambda move: True, most=400):
    """Whether any line of allowed moves leads to a goal. Raises TooBig past `most` positions."""
    seen, waiting = set(), [start]
    while waiting:
        position = waiting.pop()
        key = (
            tuple(sorted(position.tableau)),
            position.waste,
            position.stock,
            position.pass_number,
        )
        if key in seen:
            continue
        if is_goal(position):
            return True
        seen.add(key)
        if len(seen) > most:
            raise TooBig
        moves = sorted(filter(allowed, legal_moves(position)), key=places_a_card)
        waiting += [play(position, move) for move in moves]
    return False


def places_a_card(move):
    return move.text.endswith("f")


def with_hidden_cards_shuffled(position, random):
    hidden = [card for pile in position.tableau for card in pile.down] + list(position.stock)
    random.shuffle(hidden)
    tableau = tuple(Pile(tuple(hidden.pop() for _ in down), up) for down, up in position.tableau)
    return position._replace(tableau=tableau, stock=tuple(hidden), undo=None)


def wins(position, moves):
    for move in moves:
        position = play(position, move)
    return position.is_won
