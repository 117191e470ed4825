from copy import deepcopy
from random import Random

import pytest

from eights_protocol.game.cards import DECK
from eights_server.bots import advise, choose, endgame_solver
from eights_server.bots.hint_reasons import PROVED_WIN
from eights_server.bots.match_chances import stakes_for
from tests.server.bots.positions import staged


def small_ending(seed):
    rng = Random(seed)
    dealt = rng.sample([card for card in DECK if card != "5H" and card.rank in "A258QK"], 8)
    options = {name: rng.random() < 0.5 for name in ("specials", "free_draw")}
    return staged(" ".join(dealt[:4]), " ".join(dealt[4:]), top="5H", stock=None, **options)


def value_by_brute_force(hand, move, stakes):
    hand = deepcopy(hand, {id(hand.pile): hand.pile[-1:], id(hand.events): []})
    hand.play(move)
    if hand.over:
        return 0 in hand.winners, stakes.worth(hand.winners, hand.counts(), hand.blocked)
    best = max if hand.turn == 0 else min
    return best(value_by_brute_force(hand, reply, stakes) for reply in hand.legal)


@pytest.mark.parametrize("seed", range(25))
def test_the_search_finds_a_move_as_good_as_trying_everything_does(seed):
    match = small_ending(seed)
    view, stakes = match.view(0), stakes_for(match.rules, match.sheet, 0)
    values = {move: value_by_brute_force(match.hand, move, stakes) for move in view.legal}
    move, wins = endgame_solver.solve(view, view.legal, Random(0))
    assert values[move] == max(values.values())
    assert wins == values[move][0]


def test_without_steps_the_first_move_stands_and_nothing_is_claimed():
    view = staged("KH 5C 2C", "9H", top="5H", stock=None).view(0)
    assert endgame_solver.solve(view, view.legal, Random(0), steps=0) == ("KH", False)


def test_expert_finds_the_only_order_that_wins():
    view = staged("KH 5C KC", "9H", top="5H", stock=None).view(0)
    assert choose("expert", view, Random(0)) == "5C"


def test_no_win_is_claimed_while_a_reshuffle_or_a_third_hand_hides_cards():
    for others, options in ((["9H"], {"reshuffle": True}), (["9H", "3D"], {})):
        view = staged("KH 5C KC", *others, top="5H", stock=None, **options).view(0)
        assert advise(view, Random(0))[1] != PROVED_WIN
