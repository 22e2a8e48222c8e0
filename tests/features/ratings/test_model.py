import pytest
from openskill.models import PlackettLuce

from rushdeck.features.ratings.model import Skill, after_race

SETTLED = Skill(25, 4, races=30)


@pytest.mark.parametrize("ranks", [[1, 2], [2, 1], [1, 1]])
def test_against_a_settled_rival_the_update_is_openskills_own(ranks):
    model = PlackettLuce()
    (expected,), _ = model.rate([[model.rating(28, 5)], [model.rating(25, 4)]], ranks=ranks)
    after = after_race(Skill(28, 5, races=3), ranks[0], SETTLED, ranks[1])
    assert after == (expected.mu, expected.sigma, 4)


@pytest.mark.parametrize("ranks", [(1, 2), (2, 1)])
def test_a_provisional_rival_counts_for_a_quarter(ranks):
    full = after_race(SETTLED, ranks[0], SETTLED, ranks[1]).mu - SETTLED.mu
    reduced = after_race(SETTLED, ranks[0], SETTLED._replace(races=9), ranks[1]).mu - SETTLED.mu
    assert reduced == pytest.approx(full / 4)


def test_beating_new_guests_for_ever_stops_at_the_ceiling():
    farmer = Skill()
    for _ in range(500):
        farmer = after_race(farmer, 1, Skill(), 2)
    assert farmer.rating == 1700


def test_the_ceiling_takes_nothing_from_a_player_above_it():
    strong = Skill(40, 3, races=100)
    assert after_race(strong, 1, Skill(), 2).mu == strong.mu
    assert after_race(strong, 2, Skill(), 1).mu < strong.mu
