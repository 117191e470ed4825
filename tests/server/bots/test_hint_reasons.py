from random import Random

import pytest

from eights_protocol.game.cards import Move
from eights_server.bots import LEVELS, advise, choose
from eights_server.bots.hint_reasons import PROVED_WIN, reason_for
from tests.server.bots.positions import careless_play, staged

MANY = "9D KD QD JD TD 7D 6D"


def test_a_hint_is_the_strongest_levels_move_with_a_reason():
    for seed in range(12):
        for match in careless_play(seed, moves=30):
            view = match.view(match.hand.turn)
            move, reason = advise(view, Random(0))
            assert move is choose(LEVELS[-1], view, Random(0))
            assert reason in (PROVED_WIN, reason_for(view, move))


def test_a_hint_says_when_the_win_is_proved():
    view = staged("KH 5C KC", "9H", top="5H", stock=None).view(0)
    assert advise(view, Random(0)) == ("5C", PROVED_WIN)


def test_a_hint_promises_no_win_in_a_lost_hand():
    view = staged("KH 2H 3C", "9H", top="5H", stock=None).view(0)
    assert advise(view, Random(0)) == (
        "KH",
        "it sheds 10 points while an opponent is close to going out",
    )


@pytest.mark.parametrize(
    ("hand", "options", "move", "reason"),
    [
        ("2C 3C", {}, "draw", "you have nothing to play"),
        ("8C 3C", {"free_draw": True}, "draw", "it saves your eight for later"),
        ("8C", {}, "8C:H", "it is your last card"),
        ("2H 3C", {}, "2H", "it is the only card that you can play"),
        ("2H 3H", {"specials": True}, "2H", "the next player must play a 2 or owe 2 cards"),
        ("QH 3H", {"specials": True}, "QH", "it gives you another turn"),
        ("5C 2C 3C KH", {}, "5C", "it leaves the play in clubs, and you have no longer suit"),
        ("2H 8C 3S", {}, "2H", "it saves your eight for later"),
        ("KH 2H 3S 4S", {}, "KH", "it sheds 10 points, the most that you can"),
    ],
)
def test_a_reason_states_a_fact_about_the_move(hand, options, move, reason):
    assert reason_for(staged(hand, MANY, top="5H", **options).view(0), Move(move)) == reason


@pytest.mark.parametrize(
    ("free_draw", "reason"),
    [
        (False, "the next player holds nothing that can follow it"),
        (True, "the next player probably cannot follow it"),
    ],
)
def test_a_reason_is_only_as_sure_as_the_rules_allow(free_draw, reason):
    moves = "4H draw 4D"
    match = staged("4H 8C 2H", "9D KD", top="5H", stock="4D", moves=moves, free_draw=free_draw)
    assert reason_for(match.view(0), Move("8C:H")) == reason
