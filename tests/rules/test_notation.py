import pytest

from rushdeck.rules import (
    BadSeed,
    MalformedMove,
    UnknownVariant,
    check_seed,
    find_variant,
    parse_move,
)


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        (" D\n", "d"),
        ("W > F", "w>f"),
        ("w>t3x1", "w>t3"),
        ("t3>fX1", "t3>f"),
        ("T3 > T7 x 4", "t3>t7x4"),
        ("t3>t7x14", "t3>t7x14"),
    ],
)
def test_typed_moves_are_forgiven_case_spaces_and_x1(typed, text):
    assert parse_move(typed).text == text


@pytest.mark.parametrize(
    "typed",
    ["", "x", "dx1", "t10>f", "f>t1", "t1>w", "w>t1x2", "t1>fx2", "t1>t2x0", "t1>t2x", "t٣>f"],
)
def test_other_text_is_malformed(typed):
    with pytest.raises(MalformedMove, match="is not a move"):
        parse_move(typed)


@pytest.mark.parametrize("typed", ["thieves-rush", "Thieves Rush", " THIEVES_RUSH "])
def test_a_variant_is_found_however_it_is_typed(typed):
    assert find_variant(typed).id == "thieves-rush"


def test_an_unknown_variant_is_told_the_known_ones():
    with pytest.raises(UnknownVariant, match="double-gold-rush or thieves-rush"):
        find_variant("klondike")


@pytest.mark.parametrize("seed", ["", "x" * 65, "a\n", "\x00", "\ud800"])
def test_a_seed_is_1_to_64_printable_characters(seed):
    assert check_seed("雪 " * 32) == "雪 " * 32
    with pytest.raises(BadSeed):
        check_seed(seed)
