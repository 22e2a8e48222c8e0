import pytest

from rushdeck.features.players.model.names import clean_name, fold_name, name_key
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
        "\u0d15\u0d3f\u0d30\u0d23\u0d4d\u200d",
        "\u0d15\u0d3f\u0d30\u0d23\u0d4d\u200d K",
        "Ada\U0001fa77",
        "\U00011f12\U00011f13",
        "No. 1\ufe0f\u20e3",
        "Ada\u00a9\ufe0f",
        "Ian \U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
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
        ("Ada\U000e0067\U000e007f", "U+E0067"),
        ("Ada\u2800", "U+2800"),
        ("Ada\ue000", "U+E000"),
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
    assert fold_name(one) == fold_name(other)


@pytest.mark.parametrize(
    "spellings",
    [
        ("O'Hara", "O’Hara", "O‘Hara", "OʼHara", "O´Hara", "O`Hara", "Ｏ＇Ｈａｒａ"),
        ("İpek", "ipek", "IPEK", "I\u0307pek"),
        ("Işık", "IŞIK", "ışık"),
        ("Jo-Jo", "Jo–Jo", "Jo\u2011Jo"),
    ],
)
def test_what_keyboards_differ_in_is_folded_away(spellings):
    assert len({fold_name(clean_name(name)) for name in spellings}) == 1


def test_accents_and_punctuation_still_tell_names_apart():
    assert len(set(map(fold_name, ("Zoe", "Zoë", "Zo'e", "Zo-e", "Zo e", "Żoe")))) == 6


def test_the_key_is_the_one_that_older_releases_look_up():
    assert [name_key(name) for name in ("O’Hara", "İpek")] == ["o’hara", "i\u0307pek"]
