from eights_server.storage.formats import Credit, MatchResult
from eights_server.storage.standings.totals import NumberedMatch, Totals, count_match, line_up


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
