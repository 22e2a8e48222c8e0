import pytest

from rushdeck.features.players.model.names import clean_name, name_key
from rushdeck.protocol import Refusal


@pytest.mark.parametrize(
    "name",
    [
        "Ada",
        "李雷",
        "Зоя",
        "محمد",
        "می\u200cخواهم",
        "क्\u200dष",
        "❤️‍🔥 Jo",
        "<b>x</b>",
        "=1+1",
        "x" * 24,
    ],
)
def test_a_name_of_any_script_stays_as_typed(name):
    assert clean_name(name) == name


def test_a_name_is_trimmed_and_its_spaces_and_accents_made_plain():
    assert clean_name("\t Zoe\u0308\u00a0  Q \n") == "Zoë Q"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("x", "2 to 24"),
        ("   ", "2 to 24"),
        ("x" * 25, "2 to 24"),
        ("a\nb", "U+000A"),
        ("a\x00b", "U+0000"),
        ("a\u200bb", "U+200B"),
        ("a\u200db", "U+200D"),
        ("李雷\u200d", "U+200D"),
        ("ab\ufe0f", "U+FE0F"),
        ("\u202eadA", "U+202E"),
        ("\u3164\u3164", "U+3164"),
        ("\u0301\u0301a", "accent"),
        ("deleted  PLAYER", "accounts that were deleted"),
    ],
)
def test_a_bad_name_is_told_why(name, cause):
    with pytest.raises(Refusal) as refusal:
        clean_name(name)
    assert cause in refusal.value.message


@pytest.mark.parametrize(
    ("one", "other"), [("Ada", "ＡＤＡ"), ("Straße", "STRASSE"), ("李雷", "李\u200d雷")]
)
def test_spellings_of_one_name_share_a_key(one, other):
    assert name_key(clean_name(one)) == name_key(clean_name(other))
