from fractions import Fraction
from math import floor

from hypothesis import given
from hypothesis import strategies as st

from rushdeck.features.tournaments.model.scoring import Played, Score, round_points, total

small = st.integers(0, 3)
games = st.builds(
    Played, st.sampled_from(["playing", "resigned"]), small, small, small, st.booleans()
)
scores = st.builds(Score, small, st.integers(1, 3), small)


@given(st.lists(games, max_size=12))
def test_points_are_as_the_rule_is_written(played):
    field = [g for g in played if g.n - (g.status == "resigned") > 0 and not g.struck]
    for number, points in round_points(dict(enumerate(played))).items():
        own, others = played[number], [(g.foundation, -g.time_ms) for g in field]
        if own not in field:
            assert points == 0
            continue
        beaten = sum(other < (own.foundation, -own.time_ms) for other in others)
        tied = others.count((own.foundation, -own.time_ms)) - 1
        assert points == floor(1000 * (beaten + Fraction(tied, 2) + 1) / len(field))


@given(st.lists(scores, max_size=5), scores, st.integers(1, 5))
def test_adding_a_running_round_to_a_total_equals_summing_it_afresh(earlier, latest, counted):
    stored = total(dict(enumerate(earlier)), counted)
    assert stored.with_result(latest) == total(dict(enumerate([*earlier, latest])), counted).score
