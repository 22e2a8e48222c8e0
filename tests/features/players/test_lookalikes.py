import pytest

from rushdeck.features.players.model.lookalikes import look_alike, skeleton
from rushdeck.features.players.model.reserved import require_not_reserved
from rushdeck.protocol import Refusal


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada", "\u0410da"),
        ("Alice", "AIice"),
        ("Alice", "\u0410LICE"),
        ("Bob", "\u0412\u041e\u0412"),
        ("Alice", "aIice"),
        ("Bill", "\u0412ILL"),
        ("Bob", "B0b"),
        ("Sam", "Sarn"),
        ("Sam", "\u0405AM"),
        ("Zoë", "Z\u03bf\u0451"),
        ("Lil", "Li\u0627"),
    ],
)
def test_names_that_look_alike_have_one_skeleton(one, other):
    assert skeleton(one) == skeleton(other)
    assert look_alike(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("Ada", "Ida"), ("Zoe", "Zoë"), ("Guest 1", "Guest 7"), ("李雷", "李蕾"), ("Зоя", "Соя")],
)
def test_names_that_people_can_tell_apart_do_not(one, other):
    assert skeleton(one) != skeleton(other)


@pytest.mark.parametrize(
    "name",
    [
        *("Admin", "\u0410dmin", "ADM1N", "a.d.m.i.n", "admin2", "TheAdmin", "M0derator 2"),
        *("Rushdeck", "Rushdeck Support", "System", "mod_1", "Banned player", "De1eted player"),
        *("Admin™", "ADMINBob", "The\u0410dmin", "adm1n2", "Real A d m i n", "Ádmin", "Ad min 2"),
        *("Rushdeck Team", "Official Rushdeck", "rushdeckadmin", "Banned_player", "Hard b0t"),
        # The last is in outlined letters, which are newer than Python 3.13.
        *("MEDİUM BOT", "\U0001ccd6\U0001ccd9\U0001cce2\U0001ccde\U0001cce3"),
    ],
)
def test_a_reserved_name_is_refused(name):
    with pytest.raises(Refusal, match=r"staff|have gone|bots"):
        require_not_reserved(name)


@pytest.mark.parametrize(
    "name",
    ["Badminton", "Falstaff", "Solar System", "Modesty", "Rushdeck fan", "Team", "Hard bot 2"],
)
def test_a_name_that_only_resembles_one_is_not(name):
    assert require_not_reserved(name) is None
