import pytest
from msgspec.structs import replace

from rushdeck.app.specs.examples import EXAMPLES
from rushdeck.cli.terminal_game.typed_moves import expand, split_moves
from rushdeck.protocol import Ack
from rushdeck.rules import MalformedMove

BOARD = replace(EXAMPLES[Ack].board, legal=["d", "t3>t7x4", "t1>t2", "w>f"])


@pytest.mark.parametrize(
    ("line", "moves"),
    [
        ("D", ["d"]),
        (" T3 > T7 X4 ", ["t3>t7x4"]),
        ("37", ["t3>t7x4"]),
        ("3 7", ["t3>t7x4"]),
        ("3>7", ["t3>t7x4"]),
        ("t3 t7", ["t3>t7x4"]),
        ("t3>t7", ["t3>t7"]),
        ("12", ["t1>t2"]),
        ("w f", ["w>f"]),
        ("d, wf 3f  w0 t1>t2", ["d", "w>f", "t3>f", "w>t0", "t1>t2"]),
        ("Draw undo redeal", ["d", "u", "r"]),
        ("", []),
    ],
)
def test_a_line_becomes_the_moves_that_it_means(line, moves):
    assert [expand(typed, BOARD) for typed in split_moves(line)] == moves


@pytest.mark.parametrize("typed", ["f3", "370", "draw!", "\u0663\u0667"])
def test_nonsense_is_no_move(typed):
    with pytest.raises(MalformedMove):
        expand(typed, BOARD)
