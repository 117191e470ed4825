from eights_server.bots.move_features import candidates, describe
from tests.server.bots.positions import careless_play, staged


def test_two_eights_are_one_choice():
    view = staged("8C 8D 2H", "9S", top="5H").view(0)
    assert sorted(move.suit for move in candidates(view)) == ["C", "D", "H", "H", "S"]


def test_descriptions_stay_in_the_range_that_was_fitted_under_every_option():
    for seed in range(20):
        for match in careless_play(seed, moves=60):
            view = match.view(match.hand.turn)
            assert all(abs(number) <= 4 for row in describe(view, view.legal) for number in row)
