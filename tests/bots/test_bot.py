from random import Random

import pytest

from rushdeck.bots import STRENGTHS, Bot, think_time_s
from rushdeck.bots.pace import MAX_THINK_S, MIN_THINK_S
from rushdeck.features.races.model.views import board
from rushdeck.rules import deal, parse_move, play
from rushdeck.solver.blind import BlindPlayer
from tests.solver.endgames import EVERY_KIND, endgame, with_hidden_cards_shuffled
from tests.support.positions import GOLD, THIEVES, position

EACH_VARIANT = pytest.mark.parametrize("variant", [GOLD, THIEVES], ids=lambda v: v.id)
EACH_STRENGTH = pytest.mark.parametrize("strength", STRENGTHS)


def play_out(game, strength):
    """Each position and the move made in it, ending with None."""
    bot, steps = Bot(game.variant, strength), []
    while True:
        move = bot.choose(board(game))
        steps.append((game, move))
        assert len(steps) < 1500
        if move is None:
            return steps
        game = play(game, parse_move(move))


@EACH_VARIANT
@EACH_STRENGTH
def test_choices_do_not_change_when_hidden_cards_are_swapped(variant, strength):
    random, other = Random(5), Bot(variant, strength)
    for game, move in play_out(deal(variant, "test-1"), strength):
        assert other.choose(board(with_hidden_cards_shuffled(game, random))) == move


@EACH_VARIANT
def test_the_player_that_grades_deals_does_not_look_at_the_hidden_cards_it_is_given(variant):
    random, game = Random(6), deal(variant, "test-2")
    player, other = BlindPlayer(variant, 4), BlindPlayer(variant, 4)
    while steps := player.plan(game):
        swapped = other.plan(with_hidden_cards_shuffled(game, random))
        assert [move for move, _ in swapped] == [move for move, _ in steps]
        game = steps[-1][1]
    assert not game.stock


@EACH_STRENGTH
def test_a_bot_rebuilt_from_the_last_draw_plays_on_the_same(strength):
    steps = play_out(deal(GOLD, "test-3"), strength)
    bot = Bot(GOLD, strength)
    for game, move in steps:
        assert bot.choose(board(game)) == move
        assert bot.choose(board(game)) == move, "as after a move that could not be stored"
        if move == "d":
            bot = Bot(GOLD, strength)


@pytest.mark.parametrize("variant", EVERY_KIND, ids=lambda v: v.id)
def test_a_bot_never_cycles_or_gives_up_with_a_card_to_draw_or_place(variant):
    random = Random(7)
    for strength in STRENGTHS:
        for _ in range(6):
            last, _ = play_out(endgame(variant, random), strength)[-1]
            assert not [move for move in board(last).legal if move[-1] in "drf"]


@EACH_STRENGTH
def test_a_bot_resigns_rather_than_shuffle_a_card_about(strength):
    game = position(GOLD, "AS | 9C 8H", "2S | 9S", waste="4D", pass_number=3)
    assert Bot(GOLD, strength).choose(board(game)) is None


@EACH_STRENGTH
def test_a_bot_that_empties_the_waste_does_not_then_redeal(strength):
    game = position(GOLD, "5S | 9C", waste="AH")
    assert [move for _, move in play_out(game, strength)] == ["w>f", None]


def test_stronger_bots_place_more_cards():
    deals = [deal(THIEVES, f"test-{n}") for n in range(8)]
    easy, medium, hard = (
        sum(play_out(game, strength)[-1][0].placed for game in deals) for strength in STRENGTHS
    )
    assert easy < medium < hard


def test_an_unknown_strength_gets_a_clear_error():
    with pytest.raises(ValueError, match="Choose easy, medium, hard"):
        Bot(GOLD, "expert")


def test_pauses_vary_like_a_persons_and_repeat_for_the_same_occasion():
    pauses = [think_time_s("medium", "t1>t2", f"race:1:{n}") for n in range(200)]
    assert len(set(pauses)) > 190
    assert MIN_THINK_S <= min(pauses) < 1.2 < 4 < max(pauses) <= MAX_THINK_S
    assert think_time_s("medium", "t1>t2", "race:1:7") == pauses[7]
    assert think_time_s("medium", "d", "race:1:7") < pauses[7]
