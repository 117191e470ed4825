from random import Random

import pytest

from eights_protocol.game.cards import Move
from eights_server.bots import LEVELS, advise, choose
from eights_server.bots.coach.reasons import why_advised, why_better
from tests.server.bots.positions import careless_play, staged

NAMES = ("Me", "Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus")
MANY = "9D KD QD JD TD 7D 6D"


def test_a_hint_is_the_strongest_levels_move_with_a_reason():
    for seed in range(12):
        for match in careless_play(seed, moves=20):
            view = match.view(match.hand.turn)
            move, reason = advise(view, NAMES, Random(0))
            assert move is choose(LEVELS[-1], view, Random(0))
            assert reason


def test_a_hint_says_when_the_win_is_proved():
    view = staged("KH 5C KC", "9H", top="5H", stock=None).view(0)
    reason = "with the stock gone, Ada must hold 9♥, and then 5♣ wins against any defence"
    assert advise(view, NAMES, Random(0)) == ("5C", reason)


def test_a_hint_promises_no_win_in_a_lost_hand():
    view = staged("KH 2H 3C", "9H", top="5H", stock=None).view(0)
    reason = "K♥ sheds 10 points before Ada, who has one card, can go out"
    assert advise(view, NAMES, Random(0)) == ("KH", reason)


def test_a_hint_and_a_review_give_the_same_reason():
    view = staged("4H 8C 2H 2S", "9D KD", top="5H", stock="4D", moves="4H draw 4D").view(0)
    reason = why_better(view, NAMES, Move("8C:H"), Move("8C:S"))
    assert reason == why_advised(view, NAMES, Move("8C:H")) == "Ada drew on hearts, so lead hearts"


def test_a_forgotten_call_does_not_hide_that_the_card_was_wrong_too():
    view = staged("6H 9H", MANY, top="5H", last_card_call=2, skip=("9",)).view(0)
    call = "forgetting to call last card means drawing two cards"
    assert why_better(view, NAMES, Move("6H!"), Move("6H")) == call
    assert why_better(view, NAMES, Move("9H!"), Move("6H")) == (
        f"starting with 9♥, both cards go before anyone else moves, and {call}"
    )


def test_no_reason_is_made_up_for_moves_that_no_fact_tells_apart():
    view = staged("KH QH 3S", MANY, top="5H").view(0)
    assert why_better(view, NAMES, Move("KH"), Move("QH")) == ""


@pytest.mark.parametrize(
    ("hand", "options", "move", "reason"),
    [
        ("2C 3C", {}, "draw", "you have nothing to play"),
        ("8C", {}, "8C:H", "it is your last card"),
        ("2H 3C", {}, "2H", "it is the only card that you can play"),
        ("2H 3C", {"last_card_call": 2}, "2H!", "it is the only card that you can play"),
        (
            "8C",
            {"plain_finish": True},
            "draw",
            "you cannot go out on a card that is wild or has an effect",
        ),
        (
            "3H 2C",
            {"free_draw": True, "after_draw": "choose", "stock": "9S", "moves": "draw"},
            "draw",
            "after drawing you may play only the card that you drew, and it does not fit",
        ),
    ],
)
def test_a_hint_says_why_there_is_no_real_choice(hand, options, move, reason):
    assert why_advised(staged(hand, MANY, top="5H", **options).view(0), NAMES, Move(move)) == reason
