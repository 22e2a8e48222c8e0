"""Ratings: openskill's Plackett-Luce model, guarded against farming with new guests."""

from typing import NamedTuple

from openskill.models import PlackettLuce

PROVISIONAL_RACES = 10
RATED_RACES_PER_PAIR_PER_DAY = 3
PROVISIONAL_RIVAL_WEIGHT = 0.25
PROVISIONAL_RIVAL_CEILING = 1700
"""No number of wins over provisional rivals lifts a rating above this."""

_FIRST_RATING = 1500
_POINTS_PER_MU = 25
"""Puts differences on about the scale of Elo's."""

_MODEL = PlackettLuce()
_CEILING_MU = _MODEL.mu + (PROVISIONAL_RIVAL_CEILING - _FIRST_RATING) / _POINTS_PER_MU


class Skill(NamedTuple):
    """What the model believes of a player after so many rated `races`."""

    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    races: int = 0

    @property
    def rating(self) -> int:
        return round(_FIRST_RATING + (self.mu - _MODEL.mu) * _POINTS_PER_MU)

    @property
    def provisional(self) -> bool:
        return self.races < PROVISIONAL_RACES


def after_race(own: Skill, rank: int, rival: Skill, rival_rank: int) -> Skill:
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in (own, rival)]
    (rated,), _ = _MODEL.rate(teams, ranks=[rank, rival_rank])
    if not rival.provisional:
        return Skill(rated.mu, rated.sigma, own.races + 1)
    mu = own.mu + (rated.mu - own.mu) * PROVISIONAL_RIVAL_WEIGHT
    sigma = own.sigma + (rated.sigma - own.sigma) * PROVISIONAL_RIVAL_WEIGHT
    return Skill(min(mu, max(own.mu, _CEILING_MU)), sigma, own.races + 1)
