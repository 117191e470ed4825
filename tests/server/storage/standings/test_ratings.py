from random import Random

from hypothesis import given
from hypothesis import strategies as st

from eights_server.storage.standings.ratings import Skill, rate

skills = st.builds(Skill, st.floats(0, 50), st.floats(1, 9))


@given(st.lists(st.tuples(skills, st.integers(0, 2)), min_size=2, max_size=8))
def test_only_a_win_raises_a_rating_and_no_win_lowers_one(players):
    rated = rate([[skill] for skill, _ in players], [place for _, place in players])
    for (old, place), [new] in zip(players, rated, strict=True):
        gain = new.rating - old.rating
        assert (gain if place == 0 else -gain) > -1e-9


def test_the_stronger_player_comes_out_ahead_and_the_ratings_settle():
    luck, sides = Random(1), [[Skill()], [Skill()]]
    for played in range(200):
        if played in (5, 20):
            assert sides[0][0].is_provisional == (played == 5)
        sides = rate(sides, [0, 1] if luck.random() < 0.7 else [1, 0])
    assert sides[0][0].rating > sides[1][0].rating


def test_twelve_wins_rank_above_the_other_nine_in_whatever_order_they_come():
    luck, winners = Random(1), [0] * 12 + [1] * 9
    for _ in range(50):
        luck.shuffle(winners)
        sides = [[Skill()], [Skill()]]
        for winner in winners:
            sides = rate(sides, [winner, 1 - winner])
        assert sides[0][0].rating > sides[1][0].rating
