import pytest

from rushdeck.features.races.model.game import opening
from rushdeck.loadtest.move_scripts import LONGEST_LINE, scripts_for
from rushdeck.rules import VARIANTS, parse_move


@pytest.mark.parametrize(
    ("races", "seats", "length"), [(20, 4, 1), (10, 4, 200), (2, 1, LONGEST_LINE)]
)
def test_every_line_is_legal_and_leaves_its_game_going(races, seats, length):
    for script in scripts_for(races, seats, length):
        for seat in range(seats):
            game = opening(script.variant, script.seed)
            for move in script.line(seat):
                game = game.after_move(parse_move(move), 0)
                assert game.status == "playing"
            assert game.n == length


def test_races_get_deals_of_their_own_in_every_variant_and_seats_play_differently():
    scripts = scripts_for(10, 4, 200)
    assert {script.variant for script in scripts} == set(VARIANTS)
    assert len({line for script in scripts for line in script.lines}) == 40
