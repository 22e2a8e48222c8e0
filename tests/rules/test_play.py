import pytest

from rushdeck.rules import IllegalMove, has_legal_move
from tests.support.positions import GOLD, THIEVES, after, position


@pytest.mark.parametrize(
    ("start", "move", "reason"),
    [
        (position(GOLD, "QS"), "t0>t1", "Only a king can go on an empty pile."),
        (position(GOLD, "7H", "8D"), "t0>t1", "It needs a black 8."),
        (position(THIEVES, "JH", "QD"), "t0>t1", "It needs the queen of hearts."),
        (position(THIEVES, "KH", "QD"), "t0>t1", "It needs an empty pile."),
        (position(THIEVES, "7H 6H", "8H"), "t0>t1x2", "Only one card moves at a time"),
        (position(GOLD, "7H | 6S", "8S"), "t0>t1x2", "That pile has only 1 face up."),
        (position(GOLD, "7H 2S", "8S"), "t0>t1x2", "not a run"),
        (position(GOLD, "TD"), "t0>f", "No foundation is ready for the 10 of diamonds."),
        (position(GOLD, "KD"), "t0>t0", "a different pile"),
        (position(GOLD), "t0>f", "That pile is empty."),
        (position(GOLD), "w>f", "The waste is empty."),
        (position(GOLD, waste="2S"), "d", "The stock is empty. Redeal"),
        (position(GOLD, waste="2S", stock="3S"), "r", "only when the stock is empty"),
        (position(GOLD), "r", "nothing to redeal"),
        (position(THIEVES, waste="2S"), "r", "no pass through the stock left"),
        (position(GOLD, "KS"), "u", "nothing to undo"),
    ],
)
def test_a_rejection_says_why(start, move, reason):
    with pytest.raises(IllegalMove) as refusal:
        after(start, move)
    assert reason in str(refusal.value)


def test_a_short_last_draw_and_a_redeal_keep_the_order():
    start = position(GOLD, stock="2C 3C 4C 5C 6C")
    assert after(start, "d").waste == ("2C", "3C", "4C")
    second_pass = after(start, "d d r")
    assert (second_pass.stock, second_pass.waste) == (start.stock, ())
    assert after(second_pass, "d").waste == ("2C", "3C")
    assert after(second_pass, "d d d r d").waste == ("2C",)


def test_a_card_goes_to_the_first_foundation_of_its_suit_that_takes_it():
    start = position(THIEVES, "AH", "AH", "2H")
    assert after(start, "t0>f t1>f t2>f").foundations == (0, 0, 0, 0, 2, 1, 0, 0)


def test_the_waste_can_still_be_played_after_the_last_pass():
    spent = after(position(THIEVES, *["KS"] * 10, stock="9D 2C AC"), "d d d")
    assert has_legal_move(spent)
    assert not has_legal_move(after(spent, "w>f w>f"))


def test_undo_takes_a_card_off_a_foundation_but_never_turns_one_back():
    start = position(GOLD, "9C | AS", "AH")
    assert after(start, "t1>f u") == start
    with pytest.raises(IllegalMove):
        after(start, "t1>f t0>f u")
