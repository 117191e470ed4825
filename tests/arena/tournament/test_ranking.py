from itertools import combinations
from random import Random

import pytest

from benchmarks.tournament_coverage import Case, coverage
from eights_arena.tournament.ranking import rank


def simulated(ratings, deals, rng):
    scores = {}
    for first, second in combinations(range(len(ratings)), 2):
        chance = 1 / (1 + 10 ** ((ratings[second] - ratings[first]) / 400))
        wins = ((rng.random() < chance) + (rng.random() < chance) for _ in range(deals))
        scores[first, second] = [(won / 2, 1 - won / 2) for won in wins]
    return rank(len(ratings), scores)


@pytest.mark.parametrize("ratings", [(1550, 1450), (1750, 1520, 1510, 1500, 1420, 1300)])
def test_the_intervals_hold_the_true_ratings_and_places_as_often_as_claimed(ratings):
    rng = Random(1)
    runs = [simulated(ratings, 50, rng) for _ in range(400)]
    ranks = [(place, one) for run in runs for place, one in enumerate(run, 1)]
    assert (
        0.94 <= sum(ratings[place - 1] in one.rating for place, one in ranks) / len(ranks) <= 0.98
    )
    held = sum(one.best_place <= place <= one.worst_place for place, one in ranks)
    assert held / len(ranks) >= 0.95


def test_they_hold_them_at_mixed_tables_too():
    held = coverage(Case(8, 4, matches=120, spread=200), 60, Random(1))
    assert 0.94 <= held["rating"] <= 0.995
    assert held["places"] >= 0.95


def test_easy_company_earns_no_place():
    strengths = 4, 2, 2, 1, 1
    tables = (0, 1, 3), (0, 1, 4), (2, 3, 4), (0, 2, 3)
    shares = {
        table: [[strengths[bot] / sum(strengths[b] for b in table) for bot in table]] * 2_000
        for table in tables
    }
    ranks = rank(5, shares)
    assert ranks[2].wins.low > ranks[1].wins.high
    assert [one.level_with for one in ranks] == [[], [2], [1], [4], [3]]
    assert ranks[0].rating.value - ranks[3].rating.value == pytest.approx(241, abs=1)
    assert ranks[0].against[1].value == pytest.approx(2 / 3)
    assert (ranks[1].against[2].low, ranks[1].against[2].high) == (0, 1)  # They never met.


def test_it_says_which_places_cannot_be_told_apart():
    ranks = simulated((1700, 1500, 1500, 1300), 200, Random(1))
    assert [(one.best_place, one.worst_place) for one in ranks] == [(1, 1), (2, 3), (2, 3), (4, 4)]
    assert [one.level_with for one in ranks] == [[], [2], [1], []]


def test_an_unbeaten_bot_has_a_finite_rating_and_equal_bots_share_a_place():
    ranks = rank(3, {(0, 1): [(1, 0)] * 20, (0, 2): [(1, 0)] * 20, (1, 2): [(0.5, 0.5)] * 20})
    assert [one.place for one in ranks] == [1, 2, 2]
    assert 1800 < ranks[0].rating.value < 2500
    assert sum(one.rating.value for one in ranks) == pytest.approx(4500)
