import pytest

from rushdeck.rules import VARIANTS, commitment, deal, has_legal_move, legal_moves, parse_move, play
from tests.support.vectors import VARIANT_IDS, games


def piles(position):
    return [[*pile.down, *pile.up] for pile in position.tableau]


def legal(position):
    return [move.text for move in legal_moves(position)]


@pytest.mark.parametrize("index", range(40))
@pytest.mark.parametrize("variant_id", VARIANT_IDS)
def test_every_position_agrees_with_another_engine(variant_id, index):
    game, variant = games(variant_id)[index], VARIANTS[variant_id]
    position = deal(variant, game["seed"])
    assert commitment(variant, game["seed"]) == game["commitment"]
    assert (piles(position), list(position.stock)) == (game["tableau"], game["stock"])

    for step in game["steps"]:
        assert legal(position) == step["legal"]
        position = play(position, parse_move(step["move"]))

    assert game["final"] == {
        "tableau": piles(position),
        "face_down": [len(pile.down) for pile in position.tableau],
        "waste": list(position.waste),
        "stock": list(position.stock),
        "foundation_cards": position.placed,
        "legal": legal(position),
        "status": "won" if position.is_won else "playing" if has_legal_move(position) else "lost",
    }
