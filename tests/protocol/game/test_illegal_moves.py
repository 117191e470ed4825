import pytest

from eights_protocol.game.cards import Move
from eights_protocol.game.errors import IllegalMove
from eights_protocol.game.illegal_moves import why_illegal
from tests.protocol.game.positions import play, position


def refusal(hand, move):
    with pytest.raises(IllegalMove) as refused:
        hand.play(Move(move))
    return str(refused.value)


@pytest.mark.parametrize(
    ("top", "wanted"),
    [("4H", "a heart nor a 4"), ("AD", "a diamond nor an ace"), ("TS", "a spade nor a 10")],
)
def test_a_card_that_does_not_fit(top, wanted):
    assert refusal(position("9C", "KS", pile=top), "9C") == f"9♣ is neither {wanted}"


def test_a_card_that_is_not_of_the_named_suit():
    hand = play(position("8C KS", "9C"), "8C:D")
    assert refusal(hand, "9C") == "9♣ is not a diamond, the suit that the eight named"


def test_a_card_that_you_do_not_hold():
    assert refusal(position("9C", "TH"), "TH") == "you don't hold 10♥"


@pytest.mark.parametrize("move", ["5H", "8S:H", "pass"])
def test_anything_but_a_two_or_a_draw_against_a_debt(move):
    hand = play(position("2H KS", "5H 8S", specials=True), "2H")
    assert refusal(hand, move) == "you owe 2 cards: play a 2 or draw them"


def test_a_pass_with_a_playable_card():
    assert refusal(position("9C 5H", "KS"), "pass") == "you can't pass while you can play 5♥"


def test_a_pass_with_cards_to_draw():
    hand = position("9C", "KS", stock="3C")
    assert refusal(hand, "pass") == "you can't pass while you can still draw"


def test_a_draw_with_a_playable_card():
    hand = position("5H", "KS", stock="3C")
    assert refusal(hand, "draw") == "you can't draw while you can play 5♥"


def test_a_draw_past_the_limit():
    hand = play(position("9C", "KS", stock="3C 5C", draw_limit=1), "draw")
    assert refusal(hand, "draw") == "you have drawn your limit of 1 for this turn"


@pytest.mark.parametrize("held", ["9C", "5H"])
def test_a_draw_from_nothing(held):
    hand = position(held, "KS", free_draw=True)
    assert refusal(hand, "draw") == "there is no card left that you may draw"


def test_a_move_after_the_hand():
    assert refusal(play(position("5H", "6H"), "5H"), "6H") == "the hand is over"


def test_a_move_out_of_turn():
    hand = position("5H", "6H")
    reason = why_illegal(Move("6H"), hand.rules, hand.position(), hand.held[1], legal=())
    assert reason == "it is not your turn"
