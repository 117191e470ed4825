from eights_protocol.game.events import MissedCall
from tests.protocol.game.positions import legal, play, position


def calling(held, **options):
    return position(held, "KS", stock="2C 3C 4C", last_card_call=2, **options)


def test_a_move_that_leaves_one_card_is_listed_with_the_call_and_then_without():
    assert calling("5H 9C").legal == ("5H!", "5H")
    assert calling("5H 9C KC").legal == ("5H",)


def test_the_call_avoids_the_penalty():
    assert play(calling("5H 9C"), "5H!").held[0] == ["9C"]


def test_a_missed_call_draws_the_penalty_and_ends_the_turn():
    hand = calling("5H 9C")
    assert hand.play("5H") == ["2C", "3C"]
    assert (hand.events[-1], hand.turn) == (MissedCall(0, 2), 1)


def test_the_penalty_is_what_can_be_had():
    hand = play(position("5H 9C", "KS", stock="2C", last_card_call=5), "5H")
    assert hand.events[-1] == MissedCall(0, 1)


def test_going_out_with_a_set_needs_no_call():
    assert play(calling("5H 5C", sets=True), "5H+ 5C").winners == (0,)


def test_with_a_plain_finish_an_only_card_that_is_wild_or_acts_cannot_be_played():
    for card in ("8H", "QH"):
        assert legal(position(card, "KS", stock="2C", plain_finish=True, specials=True)) == {"draw"}


def test_such_a_card_can_be_played_once_another_is_drawn():
    hand = position("QH", "KS", stock="2C 3C", plain_finish=True, specials=True)
    assert legal(play(hand, "draw")) == {"QH"}


def test_a_card_that_cannot_finish_does_not_keep_a_hand_from_blocking():
    assert play(position("8H", "KS", plain_finish=True), "pass pass").blocked
