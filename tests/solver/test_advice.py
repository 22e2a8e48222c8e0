from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from rushdeck.rules import deal, legal_moves, parse_move, play
from rushdeck.solver import advice
from rushdeck.solver.advice import finishing_moves, is_stuck
from tests.solver.endgames import (
    EVERY_KIND,
    INVENTED,
    TooBig,
    can_reach,
    endgame,
    places_a_card,
    wins,
    with_hidden_cards_shuffled,
)
from tests.support.positions import GOLD, THIEVES, position
from tests.support.vectors import games

EACH_VARIANT = pytest.mark.parametrize("variant", [GOLD, THIEVES], ids=lambda v: v.id)


def hearts_at(first, second):
    return (13, 13, 13, 13, first, second, 13, 13)


def progress(game):
    return game.placed, len(game.waste), sum(len(pile.down) for pile in game.tableau)


def has_way_forward(game, **options):
    return can_reach(game, lambda later: progress(later) != progress(game), **options)


@pytest.mark.parametrize("variant", EVERY_KIND, ids=lambda v: v.id)
def test_stuck_agrees_with_brute_force(variant):
    random, seen = Random(1), Counter()
    for _ in range(300 if variant in INVENTED else 1500):
        game = endgame(variant, random, stock=False)
        try:
            way_forward = has_way_forward(game)
        except TooBig:
            continue
        assert is_stuck(game) == (not way_forward), game
        assert is_stuck(with_hidden_cards_shuffled(game, random)) == is_stuck(game)
        seen[way_forward, bool(legal_moves(game))] += 1
    assert min(seen[True, True], seen[False, True]) >= (2 if variant in INVENTED else 20), seen


@EACH_VARIANT
def test_stuck_agrees_with_brute_force_at_the_end_of_whole_games(variant):
    seen = Counter()
    for recorded in games(variant.id):
        game, stuck_at = deal(variant, recorded["seed"]), None
        for n, step in enumerate(recorded["steps"]):
            game = play(game, parse_move(step["move"]))
            assert stuck_at in (None, progress(game)), "it was called stuck, and then got further"
            stuck_at = progress(game) if is_stuck(game) else stuck_at
            if n % 25 == 0 and not game.stock and not game.can_redeal and not game.is_won:
                with suppress(TooBig):
                    assert is_stuck(game) == (not has_way_forward(game, most=100)), game
                    seen[is_stuck(game)] += 1
    assert min(seen[True], seen[False]) >= 5, seen


def test_a_dead_end_is_seen_however_many_runs_can_be_shifted_to_and_fro(monkeypatch):
    monkeypatch.setattr(advice, "MAX_LAYOUTS_TRIED", 1)
    pairs = ["AS | 9C 8H", "AS | 9S", "2S | 5C 4H", "2S | 5S", "3S | QH JC", "3S | QD"]
    game = position(GOLD, *pairs, waste="2D", pass_number=3)
    assert not has_way_forward(game)
    assert is_stuck(game)


def test_a_card_that_can_only_go_back_and_forth_is_a_dead_end():
    game = position(GOLD, "AS | 9C 8H", "2S | 9S", waste="4D", pass_number=3)
    assert legal_moves(game)
    assert is_stuck(game)


@pytest.mark.parametrize(
    "way_out",
    [
        {"stock": ("5D",)},
        {"pass_number": 2},
        {"waste": ("8D",)},
        {"foundations": (8, 0, 0, 0, 0, 0, 0, 0)},
    ],
    ids=["a draw", "a redeal", "the waste's card", "a card that the shuffle frees"],
)
def test_any_way_forward_means_not_stuck(way_out):
    game = position(GOLD, "AS | 9C 8H", "2S | 9S", waste="4D", pass_number=3)
    assert not is_stuck(game._replace(**way_out))


def test_a_won_game_needs_no_advice():
    won = position(THIEVES, foundations=(13,) * 8)
    assert not is_stuck(won)
    assert finishing_moves(won) is None


def test_a_search_that_reaches_its_bound_gives_no_advice(monkeypatch):
    monkeypatch.setattr(advice, "MAX_LAYOUTS_TRIED", 0)
    monkeypatch.setattr(advice, "MAX_ROUNDS", 1)
    assert not is_stuck(position(GOLD, "AS | 9C 8H", "2S | 9S", pass_number=3))
    twins = position(THIEVES, "KH KH QH", "JH QH", foundations=hearts_at(11, 10))
    assert finishing_moves(twins) is None


@EACH_VARIANT
def test_finish_is_offered_exactly_when_placing_cards_wins(variant):
    random, seen = Random(2), Counter()
    for _ in range(300):
        game = endgame(variant, random, stock=False, face_down=False)
        tableau = tuple(pile._replace(up=()) if "AC" in pile.up else pile for pile in game.tableau)
        game = game._replace(tableau=tableau)
        if random.random() < 0.7:  # High cards deep, so that a fair share can be finished.
            tableau = tuple(pile._replace(up=pile.up[::-1]) for pile in game.tableau)
            game = game._replace(tableau=tableau, waste=game.waste[::-1])
        try:
            finishes = can_reach(game, lambda later: later.is_won, places_a_card)
        except TooBig:
            continue
        line = finishing_moves(game)
        assert (line is not None) == finishes, game
        assert line is None or (wins(game, line) and all(map(places_a_card, line)))
        seen[finishes] += 1
    assert min(seen[True], seen[False]) >= 10, seen


@pytest.mark.parametrize(
    ("piles", "first"), [(("KH KH QH", "JH QH"), "t1>f"), (("JH QH", "KH KH QH"), "t0>f")]
)
def test_finish_lets_the_twin_that_is_in_the_way_go_first(piles, first):
    game = position(THIEVES, *piles, foundations=hearts_at(11, 10))
    assert [move.text for move in finishing_moves(game)][:2] == [first, first]


def test_finish_is_not_offered_while_a_card_is_hidden():
    heights = hearts_at(13, 11)
    assert finishing_moves(position(GOLD, "KH QH", foundations=heights))
    assert finishing_moves(position(GOLD, "KH | QH", foundations=heights)) is None
    assert finishing_moves(position(GOLD, "QH", stock="KH", foundations=heights)) is None
