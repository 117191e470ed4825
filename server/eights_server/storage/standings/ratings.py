"""Rates the sides of a match against each other, with openskill's Plackett-Luce model."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    from openskill.models import PlackettLuce, PlackettLuceRating

DEVIATIONS = 3  # A rating lies this far below the estimate, so a few lucky wins count for little.
SETTLED_SIGMA = 7.1  # Reached after about 10 matches of two, or 13 of four.
LUCK = 12.5  # The model's beta: three times openskill's own, since the deal decides so much.


class Skill(NamedTuple):
    """An estimate and its standard deviation. The defaults are openskill's for a newcomer."""

    mu: float = 25.0
    sigma: float = 25.0 / 3

    @property
    def rating(self) -> float:
        return self.mu - DEVIATIONS * self.sigma

    @property
    def is_provisional(self) -> bool:
        return self.sigma > SETTLED_SIGMA


class _Uncopied(list[list["PlackettLuceRating"]]):
    """Teams that openskill may change. Copying them took 30% of the time to rate a match."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


def rate(sides: Sequence[Sequence[Skill]], places: Sequence[int]) -> list[list[Skill]]:
    """Everyone's skill after a match. Place 0 is a win, which may be shared or be nobody's.

    A side that is short of a partner is rated as if it had a newcomer for one.

    >>> [[winner], [loser]] = rate([[Skill()], [Skill()]], [0, 1])
    >>> winner.rating > 0 > loser.rating
    True
    """
    if len(set(places)) < 2:
        return [list(side) for side in sides]
    model, size = _model(), max(map(len, sides))
    filled = [[*side, *[Skill()] * (size - len(side))] for side in sides]
    teams = _Uncopied([model.rating(*skill) for skill in side] for side in filled)
    rated = model.rate(teams, list(places))
    return [
        [
            _in_the_right_direction(old, Skill(new.mu, new.sigma), has_won=place == 0)
            for old, new in zip(side, after, strict=False)
        ]
        for side, after, place in zip(sides, rated, places, strict=True)
    ]


def _in_the_right_direction(old: Skill, new: Skill, *, has_won: bool) -> Skill:
    """The model alone would let a loser gain, by growing surer or by outlasting a leaver."""
    gain = new.rating - old.rating
    return new if (gain > 0) == has_won else Skill(new.mu - gain, new.sigma)


@cache
def _model() -> "PlackettLuce":
    from openskill.models import PlackettLuce  # Late, since a solo game rates nobody.

    # With the default beta and gamma, the last few results outweigh the rest, and 9 wins in 21
    # often rank above the other 12. benchmarks/ratings.py compares the two settings.
    return PlackettLuce(beta=LUCK, gamma=lambda *_: 1.0)
