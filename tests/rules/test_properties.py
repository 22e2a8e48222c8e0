from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rushdeck.rules import VARIANTS, IllegalMove, Variant, deal, legal_moves, play
from rushdeck.rules.cards import DECK, RANKS, SUITS
from rushdeck.rules.moves import DRAW, REDEAL, TRANSFERS, UNDO
from tests.support.positions import random_move

A_NEW_ROW = Variant("new", "New", (5,) * 10, "all", "alternate_colours", True, "any", (2, 2))
games = st.tuples(st.sampled_from([*VARIANTS.values(), A_NEW_ROW]), st.integers(0, 10**9))


def positions(variant, number, length=250):
    position, random = deal(variant, str(number)), Random(number)
    for _ in range(length):
        yield position
        if (move := random_move(position, random)) is None:
            return
        position = play(position, move)


def accepts(position, move):
    try:
        play(position, move)
    except IllegalMove:
        return False
    return True


@settings(max_examples=40)
@given(games)
def test_all_104_cards_are_always_somewhere(game):
    for position in positions(*game):
        placed = [
            rank + SUITS[slot // 2]
            for slot, height in enumerate(position.foundations)
            for rank in RANKS[:height]
        ]
        piled = [card for pile in position.tableau for card in pile.down + pile.up]
        assert Counter([*placed, *piled, *position.waste, *position.stock]) == Counter(DECK)
        assert all(pile.up or not pile.down for pile in position.tableau)


@settings(max_examples=20)
@given(games)
def test_a_move_is_accepted_exactly_when_it_is_legal(game):
    for position in list(positions(*game))[::12]:
        accepted = [move for move in (DRAW, REDEAL, *TRANSFERS.values()) if accepts(position, move)]
        assert sorted(accepted) == legal_moves(position)


@settings(max_examples=40)
@given(games)
def test_undo_takes_back_the_latest_move_unless_it_drew_redealt_or_turned_a_card(game):
    variant, number = game
    position, random, undoable = deal(variant, str(number)), Random(number), []
    for _ in range(250):
        assert accepts(position, UNDO) == bool(undoable)
        if (move := random_move(position, random)) is None:
            break
        before, position = position, play(position, move)
        hidden = [sum(len(pile.down) for pile in p.tableau) for p in (before, position)]
        if move is UNDO:
            assert position == undoable.pop()
        elif move in (DRAW, REDEAL) or hidden[0] != hidden[1]:
            undoable.clear()
        else:
            undoable.append(before)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_a_refusal_names_no_hidden_card(variant):
    seen = deal(variant, "one")
    other = seen._replace(
        stock=seen.stock[::-1],
        tableau=tuple(pile._replace(down=("KS",) * len(pile.down)) for pile in seen.tableau),
    )
    for move in (move for move in TRANSFERS.values() if not accepts(seen, move)):
        with pytest.raises(IllegalMove) as first:
            play(seen, move)
        with pytest.raises(IllegalMove) as second:
            play(other, move)
        assert str(first.value) == str(second.value)
