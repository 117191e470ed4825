from random import Random

from hypothesis import given
from hypothesis import strategies as st

from eights_server.storage.formats import Credit, MatchResult
from eights_server.storage.standings.ratings import Skill, rate
from eights_server.storage.standings.totals import NumberedMatch, Totals, count_match, line_up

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


def ratings_after(*outcomes, has_partners=False):
    """By seat, after one match between newcomers. None is a house bot's seat."""
    credits = [Credit(str(seat), "", seat, o) for seat, o in enumerate(outcomes) if o]
    seats = len(outcomes)
    result = MatchResult([""] * seats, [None] * seats, (), (0,) * seats, 1, False, credits)
    match = NumberedMatch(1, 0, result, has_partners, is_solo=False)
    totals = {seat: Totals() for seat in range(seats)}
    count_match(match, line_up(match, lambda key, name: int(key)), totals)
    return [total.skill.rating for total in totals.values()]


def test_partners_gain_and_lose_together():
    first, second, third, fourth = ratings_after("won", "lost", "won", "lost", has_partners=True)
    assert first == third > 0 > second == fourth


def test_a_partner_who_walks_out_shares_no_win():
    stayed, lost, left, _ = ratings_after("won", "lost", "forfeited", None, has_partners=True)
    assert stayed > 0 >= lost > left


def test_a_forfeit_costs_more_than_a_loss():
    assert ratings_after("won", "lost", "forfeited")[2] < ratings_after("won", "lost", "lost")[2]


def test_nothing_changes_without_a_rival_or_when_all_are_level():
    assert ratings_after("won", None, "forfeited", None, has_partners=True) == [0] * 4
    assert ratings_after("lost", "lost", None) == [0] * 3
